/* What the locks that a board file names really protect. */
#ifndef TOOL_BOARD_LOCKS_H
#define TOOL_BOARD_LOCKS_H

#include "board/board.h"

/* NULL if they give this protection, and else why they do not. A lock of the port's own is taken to
 * give whatever a lock in its place could. */
const char *locks_shortfall(const struct board *board, enum board_protection protection);

static inline bool locks_are_named(const struct board *board)
{
    return board->lock || board->pmp;
}

/* The C name of the function that can stop reads of a range on this chip, or NULL. */
const char *locks_hide(const struct board *board);

/* Whether that is the first page of the flash alone, so that it cannot hide a device secret. */
bool locks_hide_first_page(const struct board *board);

/* Whether it is the STM32L4's firewall, which even a fetch ahead must not reach. */
bool locks_hide_by_firewall(const struct board *board);

/* Refuses a layout in which a lock would stop the boot. */
void locks_check(const struct board *board);

/* The `hide` that an STM32 which decrypts gets if its file names none, or NULL. If the chip has one
 * that the layout rules out, the second gives the reason. */
const char *locks_default_hide(const struct board *board);
const char *locks_obstacle_to_default_hide(const struct board *board);

/* The end of `code` or its first page, if the chip can hide a key there; else it has size 0. */
struct board_range locks_room_for_key(const struct board *board);

/* Whether `lock` only checks a protection that holds against the bootloader too. */
bool locks_are_lasting(const struct board *board);

#endif
