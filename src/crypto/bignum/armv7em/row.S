/* kb_limbs_mul_add(r0 sum, r1 a, r2 factor, r3 count > 0). r4 is the carry. */
#include "base/kernel.inc"

function kb_limbs_mul_add
    push {lr}
    push {r4-r6}
    movs r4, #0
1:  ldr r5, [r0]
    ldr r6, [r1], #4
    umaal r5, r4, r6, r2
    str r5, [r0], #4
    subs r3, #1
    bne 1b
    movs r0, r4
    return even, {r4-r6, pc}
end_function kb_limbs_mul_add
