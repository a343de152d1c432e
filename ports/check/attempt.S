/* void attempt(void (*action)(void)), which check.h describes. */
#include "base/kernel.inc"

#ifdef __riscv
function attempt
    jr      a0
end_function attempt
#elif defined __aarch64__
function attempt
    br      x0
end_function attempt
#else

    .equ    VTOR, 0xe000ed08
    .equ    FRAME_PC, 24
    .equ    FRAME_XPSR, 28
    .equ    XPSR_THUMB, 1 << 24

    .lcomm  saved_sp, 4

function attempt
    push    {r4-r7, lr}
    mov     r4, r8
    mov     r5, r9
    mov     r6, r10
    mov     r7, r11
    ldr     r1, =VTOR
    ldr     r3, [r1]
    push    {r3-r7}
    ldr     r3, =vectors
    str     r3, [r1]
    ldr     r1, =saved_sp
    mov     r2, sp
    str     r2, [r1]
    dsb
    blx     r0
    dsb                             /* the fault of a buffered write comes here at the latest */
    isb
resume:
    ldr     r1, =saved_sp
    ldr     r2, [r1]
    mov     sp, r2
    pop     {r3-r7}
    ldr     r1, =VTOR
    str     r3, [r1]
    mov     r8, r4
    mov     r9, r5
    mov     r10, r6
    mov     r11, r7
    pop     {r4-r7, pc}
    .ltorg
end_function attempt

/* Returns from the exception, but to `resume`. */
local_function fault
    ldr     r0, =resume
    str     r0, [sp, #FRAME_PC]
    ldr     r0, =XPSR_THUMB
    str     r0, [sp, #FRAME_XPSR]
    bx      lr
    .ltorg
end_function fault

/* The other faults are not enabled, so each becomes a HardFault. */
    .section .rodata.attempt, "a", %progbits
    .balign 256
    .weak   kb_cortex_m_nmi
vectors:
    .word   0, 0, kb_cortex_m_nmi, fault
#endif
