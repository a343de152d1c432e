/* kb_mldsa_accumulate (r0 w, r1 v, r2 candidates, r3 groups), with the ranges of poly.h.
 *
 * r4-r7 four candidates, r8 q, r9 -1 / q, r10-r12 coefficients of w and v.
 * Montgomery's reduction clears the low word of a sum, so lr is zero whenever a product starts. */
#include "base/kernel.inc"

#define Q               8380417
#define MINUS_Q_INVERSE -58728449

/* w += candidate v / 2^32; changes the candidate. */
.macro add_product w, candidate, v
    smlal lr, \w, \candidate, \v
    mul \candidate, lr, r9
    smlal lr, \w, \candidate, r8
.endm

function kb_mldsa_accumulate
    push {r4-r11, lr}
    ldr r8, =Q
    ldr r9, =MINUS_Q_INVERSE
    mov lr, #0
1:  ldm r2!, {r4, r6, r7}
    lsrs r5, r4, #24
    bfi r5, r6, #8, #15
    lsrs r6, r6, #16
    bfi r6, r7, #16, #7
    ubfx r7, r7, #8, #23
    ubfx r4, r4, #0, #23
    cmp r4, r8
    ittt lo
    cmplo r5, r8
    cmplo r6, r8
    cmplo r7, r8
    bhs 2f

    /* Each spent candidate frees a register, so that the loads come in runs. */
    ldr r10, [r0]
    ldr r11, [r0, #4]
    ldr r12, [r1], #16
    add_product r10, r4, r12
    str r10, [r0], #16
    ldr r4, [r1, #-12]
    ldr r10, [r0, #-8]
    ldr r12, [r1, #-8]
    add_product r11, r5, r4
    add_product r10, r6, r12
    ldr r4, [r0, #-4]
    ldr r5, [r1, #-4]
    add_product r4, r7, r5
    str r11, [r0, #-12]
    str r10, [r0, #-8]
    str r4, [r0, #-4]
    subs r3, #1
    bne 1b
2:  mov r0, r3
    return odd, {r4-r11, pc}
    .ltorg
end_function kb_mldsa_accumulate
