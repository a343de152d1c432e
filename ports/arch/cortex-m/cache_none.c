/* For the cores that have no cache of their own. */
#include "arch/cortex-m/cortex_m.h"

void kb_cortex_m_caches_on(void)
{
}

void kb_cortex_m_caches_off(void)
{
}

void kb_cortex_m_flash_changed(uint32_t address, uint32_t size)
{
    (void)address;
    (void)size;
}
