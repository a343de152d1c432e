/* A bootloader's main() that leaves the core as a careless ROM or driver might. */
#include "arch/cortex-m/cortex_m.h"

enum { CONTROL_SPSEL = 2, SYST_RUN_WITH_INTERRUPT = 7 };

int main(void)
{
    __asm__ volatile("cpsid i\n\t"
                     "mrs r0, msp\n\t"
                     "msr psp, r0\n\t"
                     "msr control, %0\n\t"
                     "isb" ::"r"(CONTROL_SPSEL)
                     : "r0", "memory");
    SYST_RVR = 1000;
    SYST_CSR = SYST_RUN_WITH_INTERRUPT;
    NVIC_ISER(0) = UINT32_MAX;
    NVIC_ISPR(0) = UINT32_MAX;
    SCB_ICSR = ICSR_PENDSVSET;
    kb_board_boot();
}
