/* _Noreturn void kb_cortex_m_enter(uint32_t vectors, const void *unwiped)
 *
 * Wipes the bootloader's RAM from r1 up, its own stack included, and starts the image whose vector
 * table is at r0 with nothing left in the registers but the entry address. Interrupts are masked on
 * entry. Armv6-M instructions only, so that one file serves every core. */
#include "base/kernel.inc"

/* void kb_cortex_m_wipe(void *from, const void *to) uses no stack. */
function kb_cortex_m_wipe
    movs    r2, #0
    movs    r3, #0
1:  stmia   r0!, {r2, r3}
    stmia   r0!, {r2, r3}
    cmp     r0, r1
#if __ARM_ARCH_ISA_THUMB == 2 /* half as many branches, where the flash has room */
    bhs     2f
    stmia   r0!, {r2, r3}
    stmia   r0!, {r2, r3}
    cmp     r0, r1
#endif
    blo     1b
2:  bx      lr
end_function kb_cortex_m_wipe

function kb_cortex_m_enter
    movs    r4, #0
    movs    r5, #0
    movs    r6, #0
    movs    r7, #0
    ldr     r2, =kb_stack_top       /* a multiple of 16, as r1 is */
1:  stmia   r1!, {r4-r7}
    cmp     r1, r2
    blo     1b

    msr     control, r4
    isb
    ldmia   r0, {r0, r1}
    msr     msp, r0
    .irp    register, r0, r2, r3, r8, r9, r10, r11, r12
    mov     \register, r4
    .endr
    subs    r4, #1
    mov     lr, r4                  /* as after reset: returning from the entry point faults */
    movs    r4, #0
    cpsie   i
    bx      r1
    .ltorg
end_function kb_cortex_m_enter
