/* What lies around a chip's core: its flash devices, and every other peripheral. */
#ifndef SWEEPER_DEVICES_H
#define SWEEPER_DEVICES_H

#include "sweeper/chip.h"

/* Does the work of the function at which the chip has stopped, and returns from it. */
void devices_serve(struct chip *chip);

/* A store at an address that has no memory, or with NULL a load. Returns the value to load. */
uint32_t devices_access(struct chip *chip, uint32_t address, const uint32_t *stored);

#endif
