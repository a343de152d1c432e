/* The images that a device is tortured with, and the throwaway keys that it trusts for them. */
#ifndef TOOL_SIMULATION_SPECIMENS_H
#define TOOL_SIMULATION_SPECIMENS_H

#include "board/board.h"
#include "sim/life.h"

/* Fills life->images, and sets the keys of life->device. The largest image is `size` bytes, or for
 * 0 a few sectors. Everything depends on the seed alone. */
void specimens_make(struct life *life, const struct board *board, uint32_t size, uint64_t seed);

#endif
