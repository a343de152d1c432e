#include "arch/cortex-m/cortex_m.h"

/* Inlined, so that a stray jump to here has no return by which to carry the open MPU elsewhere.
 * Armv8-M disables a region by the same bit of the same register. */
#pragma GCC diagnostic ignored "-Wattributes" /* GCC doubts it, and does it at link time */
__attribute__((always_inline)) void kb_core_unguard(void)
{
    if (!kb_mpu_regions())
        return;
    kb_barrier();
    MPU_CTRL = 0;
    kb_barrier();
    for (uint32_t region = kb_mpu_regions(); region--;) {
        MPU_RNR = region;
        MPU_RASR = 0;
        MPU_RBAR = 0;
    }
}

void kb_core_halt(void)
{
    kb_cortex_m_halt();
}

void kb_core_reset(void)
{
    kb_cortex_m_reset();
}
