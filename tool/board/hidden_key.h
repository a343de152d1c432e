/* The place of the device's decryption key, on a chip that can hide it: the end of `code`, or on an
 * STM32G0 its first page. The bootloader closes that to reads before the jump. */
#ifndef TOOL_BOARD_HIDDEN_KEY_H
#define TOOL_BOARD_HIDDEN_KEY_H

#include "board/board.h"

/* Size 0 if there is no key, the chip cannot hide it, or the file waives that. */
struct board_range hidden_key_range(const struct board *board);

/* What is left of `code`. Locks are given ranges that do not overlap. */
struct board_range hidden_key_rest_of_code(const struct board *board);

/* Prints the key and kb_board_key_hiding, and returns the C for the key's address. */
const char *hidden_key_print(struct buffer *out, const struct board *board, struct bytes key);

/* The lines of a linker script that place it. LLD needs the `region`, which may be NULL for GNU ld.
 * The second also checks that the code ends before. */
const char *hidden_key_section(const struct board *board, const char *region);
const char *hidden_key_script(const struct board *board);

/* For a key in the first page, these lines come before all sections, in place of those above. */
const char *hidden_key_script_opening(const struct board *board);

#endif
