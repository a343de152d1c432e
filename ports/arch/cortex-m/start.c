#include "arch/cortex-m/cortex_m.h"

/* From the linker script. Each range is whole words. */
extern uint32_t kb_data_start[], kb_data_end[], kb_bss_start[], kb_bss_end[];
extern uint32_t kb_hot_start[], kb_hot_end[], kb_ramfunc_start[], kb_ramfunc_end[];
extern const uint32_t kb_data_load[], kb_hot_load[], kb_ramfunc_load[];

int main(void);

static void copy(volatile uint32_t *to, const uint32_t *end, const uint32_t *from)
{
    while ((uintptr_t)to < (uintptr_t)end)
        *to++ = *from++;
}

/* Twice as fast, for the kilobytes of the kernels. */
static void copy_many(volatile uint32_t *to, const uint32_t *end, const uint32_t *from)
{
    while ((uintptr_t)(to + 4) <= (uintptr_t)end)
        __asm__ volatile("ldmia %1!, {r3-r6}\n\tstmia %0!, {r3-r6}"
                         : "+l"(to), "+l"(from)
                         :
                         : "r3", "r4", "r5", "r6", "memory");
    copy(to, end, from);
}

/* An application has its own. */
__attribute__((weak)) void kb_run_constructors(void)
{
}

void kb_cortex_m_start(void)
{
#ifdef __ARM_ARCH_7M__
    SCB_CCR |= CCR_STKALIGN; /* an early Cortex-M3 would give a handler an unaligned stack */
#endif
    copy(kb_ramfunc_start, kb_ramfunc_end, kb_ramfunc_load);
    copy(kb_data_start, kb_data_end, kb_data_load);
    if ((uintptr_t)kb_bss_start != (uintptr_t)kb_bss_end)
        kb_cortex_m_wipe(kb_bss_start, kb_bss_end);
    kb_barrier();

    kb_run_constructors();
    main();
    kb_cortex_m_halt();
}

/* The kernels are loaded here and not at reset, since by now the clock has been raised. */
const char *kb_core_prepare(void)
{
    if ((uintptr_t)kb_hot_start != (uintptr_t)kb_hot_load)
        copy_many(kb_hot_start, kb_hot_end, kb_hot_load);
    kb_barrier();
    kb_cortex_m_caches_on();
    return NULL;
}

void kb_cortex_m_reset(void)
{
    kb_barrier();
    SCB_AIRCR = AIRCR_SYSRESETREQ;
    kb_barrier();
    kb_cortex_m_halt();
}
