/* Shared by the port's assembly files. */
#include "arch/riscv/riscv.h"
#include "base/kernel.inc"

    .option arch, +zicsr, +zifencei

/* Addresses are 32 bits everywhere, and RV64 holds such values sign-extended. */
.macro zero_extend register
#if __riscv_xlen == 64
    slli    \register, \register, 32
    srli    \register, \register, 32
#endif
.endm
