/* For RISC-V and AArch64. A PMP entry that binds machine mode cannot be lifted again, so RISC-V
 * guards its calls and returns instead, in arch/riscv/guard/. */
#include "board.h"

const char *kb_core_guard(void)
{
    return NULL;
}

void kb_core_unguard(void)
{
}
