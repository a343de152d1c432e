#include "arch/cortex-m/cortex_m.h"

const char *kb_core_prepare(void)
{
    kb_cortex_m_caches_on();
    return NULL;
}

void kb_core_halt(void)
{
    kb_cortex_m_halt();
}

void kb_core_reset(void)
{
    kb_cortex_m_reset();
}
