/* The [recovery] section: its checks, and its C for the device. */
#ifndef TOOL_BOARD_RECOVERY_H
#define TOOL_BOARD_RECOVERY_H

#include "board/board.h"

/* Checks the section against the rest of the file, and fills in its defaults. */
void recovery_choose(struct board *board);

/* Prints the definition, and returns the C for its address; NULL if the board has no recovery. */
const char *recovery_print(struct buffer *out, const struct board *board);

#endif
