/* kb_limbs_mul_add(r0 sum, r1 a, r2 factor, r3 count > 0), in constant time.
 *
 * r2, r3 the factor's halves   r4 the carry   r12 the end of a */
#include "base/kernel.inc"

/* r4:r5 += r6 << 16 */
.macro add_mixed
    lsls r7, r6, #16
    lsrs r6, #16
    adds r5, r7
    adcs r4, r6
.endm

function kb_limbs_mul_add
    push {r4-r7, lr}
    lsls r3, #2
    adds r3, r1
    mov r12, r3
    lsrs r3, r2, #16
    uxth r2, r2
    movs r4, #0
1:  ldm r1!, {r5}
    lsrs r6, r5, #16
    uxth r5, r5
    mov lr, r6
    muls r6, r2
    movs r7, r5
    muls r7, r3
    muls r5, r2                     /* low * low */
    adds r5, r4
    mov r4, lr
    muls r4, r3                     /* high * high */
    mov lr, r7
    movs r7, #0
    adcs r4, r7
    add_mixed
    mov r6, lr
    add_mixed
    ldr r6, [r0]
    adds r5, r6
    movs r7, #0
    adcs r4, r7
    stm r0!, {r5}
    cmp r1, r12
    bne 1b
    movs r0, r4
    return odd, {r4-r7, pc}
end_function kb_limbs_mul_add
