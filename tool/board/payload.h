/* The [payload] section's checks by parts: as a structure for the host, and as C for the device. */
#ifndef TOOL_BOARD_PAYLOAD_H
#define TOOL_BOARD_PAYLOAD_H

#include "board/board.h"

/* Checks the section against the rest of the file, and sets config.payload. */
void payload_choose(struct board *board);

/* Prints the check's definition, and returns the C for its address; NULL for `check = whole`. */
const char *payload_print(struct buffer *out, const struct board *board);

uint32_t payload_default_parts(uint32_t cores);

#endif
