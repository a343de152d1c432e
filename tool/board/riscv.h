/* What a board file means on a RISC-V core. */
#ifndef TOOL_BOARD_RISCV_H
#define TOOL_BOARD_RISCV_H

#include "board/board.h"

enum { RISCV_MAILBOX_SIZE = 32 }; /* at the start of `ram` */

static inline bool board_is_riscv(const struct board *board)
{
    return board->core == CORE_RV32 || board->core == CORE_RV64;
}

/* Refuses the keys of one architecture on another. */
void riscv_check(const struct board *board);

/* The symbols that ports/arch/riscv needs in any linker script, and those for the bootloader's. */
const char *riscv_symbols(const struct board *board);
const char *riscv_pmp_symbols(const struct board *board);

#endif
