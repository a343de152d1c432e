/* kb_limbs_mul_add(r0 sum, r1 a, r2 factor, r3 count > 0). r4 is the carry. */
#include "base/kernel.inc"

function kb_limbs_mul_add
    push {r4-r7, lr}
    movs r4, #0
1:  ldr r5, [r0]
    ldr r6, [r1], #4
    umull r6, r7, r6, r2
    adds r5, r4
    adc r4, r7, #0
    adds r5, r6
    adc r4, r4, #0
    str r5, [r0], #4
    subs r3, #1
    bne 1b
    movs r0, r4
    return odd, {r4-r7, pc}
end_function kb_limbs_mul_add
