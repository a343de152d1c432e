/* Shared by the port's assembly files. */
#include "arch/aarch64/aarch64.h"
#include "base/kernel.inc"

.macro address_of register, symbol
    adrp    \register, \symbol
    add     \register, \register, :lo12:\symbol
.endm

/* Sets the flags as the exception level compares with 2. */
.macro compare_with_el2 scratch
    mrs     \scratch, CurrentEL
    cmp     \scratch, #(2 << 2)
.endm

/* Applies a data cache operation to every line from `start` up to `end`. Uses x9 to x11. */
.macro each_line operation, start, end
    mrs     x9, ctr_el0
    ubfx    x9, x9, #16, #4         /* log2 of the words in the smallest line */
    mov     x10, #4
    lsl     x10, x10, x9
    neg     x11, x10
    and     x11, x11, \start
    dsb     sy
    b       9f
8:  dc      \operation, x11
    add     x11, x11, x10
9:  cmp     x11, \end
    b.lo    8b
    dsb     sy
.endm

/* Turns the MMU and both caches off. Uses x9. */
.macro translation_off
    compare_with_el2 x9
    b.eq    8f
    ldr     w9, =KB_SCTLR_EL1_OFF
    msr     sctlr_el1, x9
    b       9f
8:  ldr     w9, =KB_SCTLR_EL2_OFF
    msr     sctlr_el2, x9
9:  isb
.endm
