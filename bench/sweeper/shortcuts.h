/* The boot without a fault, cut into stretches, each with what it read and what it wrote. A faulted
 * run that comes to the start of one with the same registers, and the same values in the bytes that
 * it read, would do exactly the same, and so is taken straight to its end. */
#ifndef SWEEPER_SHORTCUTS_H
#define SWEEPER_SHORTCUTS_H

#include "sweeper/chip.h"

struct shortcuts;
struct stretch;

/* Recording, from the hook and the observer of a chip that goes by instruction. `executions` is how
 * often this instruction has run so far, and `is_new` whether it has not since a signature check
 * last began. */
struct shortcuts *shortcuts_begin(struct target *target);
void shortcuts_note_instruction(struct shortcuts *shortcuts, const struct chip *chip,
                                uint32_t address, uint32_t executions, bool is_new);
void shortcuts_note_access(struct shortcuts *shortcuts, const struct chip *chip, uint32_t offset,
                           uint32_t size, bool is_write);

/* `executions` has a count for each halfword of memory. */
void shortcuts_end(struct shortcuts *shortcuts, const struct chip *chip,
                   const uint32_t *executions);

/* From a hook, at an address with MARK_SHORTCUT. NULL if no stretch applies. */
const struct stretch *shortcuts_find(const struct shortcuts *shortcuts, struct chip *chip,
                                     uint32_t address);

/* Takes a paused chip through that stretch and all that apply after it, which may end its run.
 * Returns how many bytes of code that has passed over. */
uint64_t shortcuts_take(const struct shortcuts *shortcuts, const struct stretch *stretch,
                        struct chip *chip);

#endif
