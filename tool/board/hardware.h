/* What a board file must say before programs can be built for it. Signing and simulation need only
 * the layout. */
#ifndef TOOL_BOARD_HARDWARE_H
#define TOOL_BOARD_HARDWARE_H

#include "board/board.h"

/* Fails if a driver or a range is missing, or if a feature rests on a protection that the board
 * neither has nor waives. */
void hardware_check(const struct board *board);

/* The part of that check which a simulated device must pass too. */
void hardware_check_shared(const struct board *board);

#endif
