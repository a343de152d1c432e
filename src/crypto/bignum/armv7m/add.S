/* kb_limbs_add and kb_limbs_sub(r0 result, r1 a, r2 b, r3 count > 0), in constant time. */
#include "base/kernel.inc"

/* Applies `op` to each pair of limbs. Nothing else here touches the carry flag. */
.macro carry_chain op
    push {r4, r5, lr}
    add r3, r1, r3, lsl #2
1:  ldr r4, [r1], #4
    ldr r5, [r2], #4
    \op r4, r5
    stm r0!, {r4}
    teq r1, r3
    bne 1b
.endm

function kb_limbs_add
    cmn r0, #0
    carry_chain adcs
    movs r0, #0
    adcs r0, r0
    return odd, {r4, r5, pc}
end_function kb_limbs_add

function kb_limbs_sub
    cmp r0, r0
    carry_chain sbcs
    sbcs r0, r0
    negs r0, r0
    return odd, {r4, r5, pc}
end_function kb_limbs_sub
