/* Montgomery products modulo p, as field.h describes them: r0 is the result, r1 and r2 are the
 * operands. A plain product, and a reduction that only adds and subtracts. No branch depends on a
 * value.
 *
 * To the product t goes the multiple m p that clears its low half. As -1/p is 1 modulo 2^32, limb
 * m[k] is just column k of the sum, and that column is
 *     t[k] + m[k-3] + m[k-6] - m[k-7] + m[k-8]. */
#include "crypto/p256/armv6m/field.inc"

m4 .req r8
m5 .req r9
m6 .req r12
m7 .req lr

/* Leaves the product on the stack, and above it the result's address, r8 and r9. */
.macro product kernel
    push    {r4-r7, lr}
    mov     r4, r8
    mov     r5, r9
    push    {r0, r4, r5}
    grow    64
    mov     r0, sp
    bl      \kernel
.endm

/* Adds the next four limbs of the product to w0..w3, and their carry to `carry`. */
.macro add_product w0, w1, w2, w3, carry, zero, even, odd
    pop     {\even}
    pop     {\odd}
    adds    \w0, \even
    adcs    \w1, \odd
    pop     {\even}
    pop     {\odd}
    adcs    \w2, \even
    adcs    \w3, \odd
    adcs    \carry, \zero
.endm

function kb_p256_sqr
    product kb_sqr256
    bl      reduce                  /* a far jump: it returns to our caller */
end_function kb_p256_sqr

function kb_p256_mul
    product kb_mul256
reduce:
    pop     {r0}
    pop     {r1-r7}
    adds    r3, r0                  /* the low half becomes m */
    adcs    r4, r1
    adcs    r5, r2
    adcs    r6, r3
    adcs    r7, r4
    mov     m4, r4
    mov     m5, r5
    sbcs    r5, r5
    movs    r4, #0
    adds    r6, r0
    adcs    r7, r1
    adcs    r5, r4
    subs    r7, r0
    sbcs    r5, r4
    adds    r5, #2                  /* its carry plus the 1 of -p, from 0 to 3 */
    mov     m6, r6
    mov     m7, r7

    /* Columns 8 to 11 in r0-r3, with their signed carry in r4. */
    movs    r6, r2
    movs    r7, r3
    mov     r4, m4
    subs    r0, r1                  /* m[k-8] - m[k-7] */
    sbcs    r1, r2
    sbcs    r2, r3
    sbcs    r3, r4
    sbcs    r4, r4
    adds    r0, r6                  /* m[k-6] */
    adcs    r1, r7
    mov     r6, m4
    adcs    r2, r6
    mov     r6, m5
    adcs    r3, r6
    movs    r7, #0
    adcs    r4, r7
    adds    r0, r5                  /* the low half's carry */
.irp limb, r1, r2, r3, r4
    adcs    \limb, r7
.endr
    adds    r0, r6                  /* m[k-3], and the -2^96 of -p */
    mov     r5, m6
    adcs    r1, r5
    mov     r6, m7
    adcs    r2, r6
    sbcs    r3, r7
    sbcs    r4, r7
    add_product r0, r1, r2, r3, r4, r7, r5, r6
    ldr     r5, [sp, #16]
    stm     r5!, {r0-r3}

    /* Columns 12 to 15 in r4-r7, with their carry less 1 in r0. */
    asrs    r5, r4, #31
    subs    r6, r5, #1              /* the signed carry, and the 2^224 - 2^192 of -p */
    mov     r0, m4
    mov     r1, m5
    mov     r2, m6
    mov     r3, m7
    adds    r4, r0                  /* m[k-8] */
    adcs    r5, r1
    adcs    r6, r2
    adcs    r7, r3
    sbcs    r0, r0
    subs    r4, r1                  /* -m[k-7] */
    movs    r1, #0
    sbcs    r5, r2
    sbcs    r6, r3
    sbcs    r7, r1
    sbcs    r0, r1
    adds    r4, r2                  /* m[k-6] */
    adcs    r5, r3
.irp limb, r6, r7, r0
    adcs    \limb, r1
.endr
    add_product r4, r5, r6, r7, r0, r1, r2, r3

    pop     {r1-r3}
    mov     r8, r2
    mov     r9, r3
    correct_and_store
    return  odd, {r4-r7, pc}
end_function kb_p256_mul
