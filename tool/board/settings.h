/* The sections and keys of board.ini. To add a key, give it a member in board.h and a row in
 * settings.c. */
#ifndef TOOL_BOARD_SETTINGS_H
#define TOOL_BOARD_SETTINGS_H

#include "board/board.h"
#include "board/values.h"

/* Each in the order of its enum. */
extern const char *const core_names[], *const protection_names[];
extern const char *const variant_names[], *const hash_variant_names[];
extern const char *const digest_names[], *const padding_names[];
extern const char *const staging_names[];

/* Fills in what `board->sections` say, and the defaults. Checks each value alone. */
void settings_read(struct board *board);

/* "board.ini:14" for this key, or its section; "board.ini" if there is no such section. */
const char *settings_place(const struct board *board, const char *kind, const char *key);

bool settings_given(const struct board *board, const char *kind, const char *key);

/* Fails with this reason if the file gives the key. */
void settings_refuse(const struct board *board, const char *kind, const char *key,
                     const char *reason);

/* Fails for want of this key, with an example of it. `purpose` completes "it is needed ...". */
_Noreturn void settings_missing(const struct board *board, const char *kind, const char *key,
                                const char *purpose);

#endif
