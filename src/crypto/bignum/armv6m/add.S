/* kb_limbs_add and kb_limbs_sub(r0 result, r1 a, r2 b, r3 count > 0), in constant time. */
#include "base/kernel.inc"

/* Applies `op` to each pair of limbs. Only `start` also touches the carry flag. */
.macro carry_chain start, op
    push {r4, r5, lr}
    lsls r3, #2
    adds r3, r1
    \start r0, #0
1:  ldm r1!, {r4}
    ldm r2!, {r5}
    \op r4, r5
    stm r0!, {r4}
    movs r4, r1
    eors r4, r3
    bne 1b
.endm

function kb_limbs_add
    carry_chain adds, adcs
    movs r0, #0
    adcs r0, r0
    return odd, {r4, r5, pc}
end_function kb_limbs_add

function kb_limbs_sub
    carry_chain subs, sbcs
    sbcs r0, r0
    negs r0, r0
    return odd, {r4, r5, pc}
end_function kb_limbs_sub
