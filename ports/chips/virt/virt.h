/* Drivers for QEMU's RISC-V virt machine. */
#ifndef KB_CHIPS_VIRT_H
#define KB_CHIPS_VIRT_H

#include "arch/riscv/riscv.h"

extern const struct kb_uart kb_virt_uart;
extern const struct kb_clock kb_virt_clock;
extern const struct kb_flash_driver kb_virt_flash;

#endif
