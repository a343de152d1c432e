/* What a board file means on an AArch64 core, where the first image is a Linux FIT. */
#ifndef TOOL_BOARD_AARCH64_H
#define TOOL_BOARD_AARCH64_H

#include "board/board.h"
#include "keelboot/fit.h"

static inline bool board_is_aarch64(const struct board *board)
{
    return board->core == CORE_A64;
}

/* Refuses what the port cannot do. Nothing happens for another core, here and below. */
void aarch64_check(const struct board *board);

/* Prints the C that ports/arch/aarch64 needs in the bootloader's configuration. */
void aarch64_print(struct buffer *out, const struct board *board);

/* Fails unless the board's bootloader could start this payload, which is from the file `path`. */
void aarch64_check_payload(const struct board *board, const char *path, struct bytes payload);

#endif
