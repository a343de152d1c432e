/* QEMU answers PSCI calls itself, as the next exception level up would. */
#include "arch/aarch64/aarch64.h"

#define PSCI_SYSTEM_RESET UINT64_C(0x84000009)

void kb_core_reset(void)
{
    if (kb_aarch64_level() == 1)
        __asm__ volatile("mov x0, %0\n hvc #0" : : "r"(PSCI_SYSTEM_RESET) : "x0", "memory");
    else
        __asm__ volatile("mov x0, %0\n smc #0" : : "r"(PSCI_SYSTEM_RESET) : "x0", "memory");
    kb_core_halt();
}
