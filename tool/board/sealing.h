/* `check = sealed`: as a structure for the simulator, and as C for the device. */
#ifndef TOOL_BOARD_SEALING_H
#define TOOL_BOARD_SEALING_H

#include "board/trust.h"

/* Takes the last sector of the state area for the seals, and sets config.payload. */
void sealing_choose(struct board *board);

/* Prints the check's definition, and returns the C for its address. */
const char *sealing_print(struct buffer *out, const struct board *board,
                          const struct board_trust *trust);

#endif
