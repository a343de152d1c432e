/* Two wrong bits in a double word, as a power cut leaves them, raise the NMI. The read itself
 * completes with whatever the cells hold, so the handler has only to note the fault and return. */
#include "base/memory.h"
#include "chips/stm32/controller.h"

#define ECCR_ECCD UINT32_C(0x80000000)

static volatile bool expected;
static volatile uint32_t faults;

bool kb_stm32_absorb_ecc_fault(void)
{
    uint32_t flags = FLASH_ECCR;

    if (!expected || !(flags & ECCR_ECCD))
        return false;
    FLASH_ECCR = flags; /* a 1 clears a flag */
    faults++;
    kb_barrier();
    return true;
}

__attribute__((used)) void kb_cortex_m_nmi(void)
{
    if (!kb_stm32_absorb_ecc_fault())
        kb_cortex_m_halt();
}

void kb_stm32_tolerate_ecc_faults(void)
{
    expected = true;
}

uint32_t kb_stm32_ecc_faults(void)
{
    kb_barrier(); /* the NMI of the last read is taken here at the latest */
    return faults;
}

kb_status kb_stm32_read(uint32_t address, void *bytes, uint32_t size)
{
    bool was_expected = expected;

    expected = true;
    uint32_t before = kb_stm32_ecc_faults();
    memcpy(bytes, (const void *)address, size);
    uint32_t after = kb_stm32_ecc_faults();
    expected = was_expected;
    return after == before ? KB_OK : KB_FLASH_DAMAGED;
}
