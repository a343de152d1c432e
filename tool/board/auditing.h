/* [audit]: as a structure for the simulator, and as C for the device. */
#ifndef TOOL_BOARD_AUDITING_H
#define TOOL_BOARD_AUDITING_H

#include "board/trust.h"

/* Takes the end of the state area for the log, and fills in board->audit. */
void auditing_choose(struct board *board);

/* Prints kb_board_audit_area. `area` is the C for its struct kb_area. */
void auditing_print_place(struct buffer *out, const struct board *board, const char *area);

/* Prints kb_board_auditing. */
void auditing_print(struct buffer *out, const struct board *board, const struct board_trust *trust);

#endif
