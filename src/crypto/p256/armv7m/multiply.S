/* Montgomery products modulo p: a plain product, and a reduction that only adds and subtracts.
 * Registers and ranges: accumulator.inc. No branch depends on a value.
 *
 * To the product t goes the multiple m p that clears its low half. As -1/p is 1 modulo 2^32, limb
 * m[k] is just column k of the sum, and that column is
 *     t[k] + m[k-3] + m[k-6] - m[k-7] + m[k-8]. */
#include "crypto/p256/armv7m/accumulator.inc"

/* Leaves the product on the stack, with a copy of the accumulator and the return address above. */
.macro product kernel
    push    {r0-r7, lr}
    mov     r1, sp
    grow    64 + 4                  /* a word more aligns the stack */
    mov     r0, sp
    mov     r2, r12
    bl      \kernel
.endm

function kb_p256_acc_sqr
    product kb_sqr256
    b       reduce
end_function kb_p256_acc_sqr

function kb_p256_acc_mul
    product kb_mul256
    b       reduce
end_function kb_p256_acc_mul

.macro add3 w0, w1, w2
    adds    r9, \w0
    adcs    r10, \w1
    adcs    r11, \w2
    adc     r8, r8, #0
.endm

.macro add5 w0, w1, w2, w3, w4
    adds    r9, r9, \w0
    adcs    r10, r10, \w1
    adcs    r11, r11, \w2
    adcs    r12, r12, \w3
    adcs    lr, lr, \w4
    adc     r0, r0, #0
.endm

local_function reduce
    pop     {r0}
    pop     {r1-r7}
    adds    r3, r0                  /* the low half becomes m */
    adcs    r4, r1
    adcs    r5, r2
    adcs    r6, r3
    adcs    r7, r4
    sbc     r8, r8, r8
    adds    r6, r0
    adcs    r7, r1
    adc     r8, r8, #2
    subs    r7, r0
    sbc     r8, r8, #0              /* its carry plus 1, from 0 to 3 */

    /* Columns 8 to 10. The 1 above is the lowest term of -p. */
    pop     {r9-r11}
    adds    r9, r8
    adcs    r10, r10, #0
    adcs    r11, r11, #0
    sbc     r8, r8, r8              /* their carry, less the 1 that -p has in column 11 */
    add3    r5, r6, r7
    add3    r2, r3, r4
    subs    r9, r1
    sbcs    r10, r2
    sbcs    r11, r3
    sbc     r8, r8, #0
    adds    r0, r9
    adcs    r1, r10
    adcs    r2, r11
    adc     r8, r8, #0

    /* Columns 11 to 15, in r9-r12 and lr, with their carry in r0. */
    pop     {r9-r12, lr}
    push    {r0-r2}
    asrs    r1, r8, #31
    subs    r2, r1, #1
    movs    r0, #0
    add5    r8, r1, r1, r2, #0      /* the signed carry, and the rest of -p */
    add5    r3, r4, r5, r6, r7
    add5    r5, r6, r7, #0, #0
    subs    r3, r9, r4
    sbcs    r4, r10, r5
    sbcs    r5, r11, r6
    sbcs    r6, r12, r7
    sbcs    r7, lr, #0
    sbc     r8, r0, #1              /* -1 if the result is negative, else 0 */
    pop     {r0-r2}
    add_p_if r8
    shrink  4 + 32
    return_using lr, odd, {pc}
end_function reduce

c_function kb_p256_mul, kb_p256_acc_mul
c_function kb_p256_sqr, kb_p256_acc_sqr
