/* Which verifier and hash a key gets where the board file names none: the fastest that fit. */
#ifndef TOOL_BOARD_VARIANTS_H
#define TOOL_BOARD_VARIANTS_H

#include "board/board.h"
#include "schemes/key.h"

/* A key with its settings. */
struct used_key {
    struct key key;
    struct board_key use;
};

/* Fills in `variant` and `hash_variant` of each. Returns a sentence on what was chosen, or NULL if
 * the file has left nothing open. */
const char *variants_choose(const struct board *board, struct used_key *keys, size_t count);

/* The flash that a bootloader takes at most, beyond the plain boot that the benchmark measures. */
uint32_t variants_extra_flash(const struct board *board);

/* What the board saves by taking the compact SHA-256 in place of the fast one. */
uint32_t variants_compact_saving(const struct board *board);

#endif
