/* RISC-V has no reset of its own; virt has SiFive's test device. */
#include "chips/virt/virt.h"

#define TEST_FINISHER KB_REGISTER(0x00100000)

enum { FINISHER_RESET = 0x7777 };

void kb_core_reset(void)
{
    kb_barrier();
    TEST_FINISHER = FINISHER_RESET;
    kb_core_halt();
}
