#include "arch/cortex-m/cortex_m.h"

enum { NVIC_BANKS = 8 }; /* 240 interrupts; a bank that a core lacks ignores writes */

extern volatile uint32_t kb_forward_to; /* from the linker script; see vectors.S */

_Noreturn void kb_cortex_m_enter(uint32_t vectors);

/* The bootloader starts neither SysTick nor an interrupt, but a chip's ROM or a driver may have. */
static void prepare(uint32_t entry)
{
    if (entry % 4)
        kb_cortex_m_halt();

    __asm__ volatile("cpsid i" ::: "memory");
    SYST_CSR = 0;
    SYST_RVR = 0;
    SYST_CVR = 0;
    for (uint32_t bank = 0; bank < NVIC_BANKS; bank++) {
        NVIC_ICER(bank) = UINT32_MAX;
        NVIC_ICPR(bank) = UINT32_MAX;
    }
    SCB_ICSR = ICSR_PENDSTCLR | ICSR_PENDSVCLR;
    kb_cortex_m_caches_off();
}

__attribute__((noinline)) void kb_cortex_m_jump(uint32_t entry)
{
    prepare(entry);
    SCB_VTOR = entry;
    kb_barrier();
    kb_cortex_m_enter(entry);
}

__attribute__((noinline)) void kb_cortex_m_jump_forwarding(uint32_t entry)
{
    prepare(entry);
    kb_forward_to = entry;
    kb_cortex_m_enter(entry);
}
