/* Products modulo 2^127 - 1 for Armv7E-M, in constant time. Factors are any 128 bits, and results
 * are at most p. UMAAL lo, hi, a, b sets hi:lo to a b + lo + hi, which cannot overflow.
 *
 *   r0, r2   x and the weights
 *   r4-r11   the product */
#include "base/kernel.inc"
#include "crypto/qdsa/armv7m/fold.inc"

/* Takes the product times its weight to x, and sets Z if that was the last. Keeps r1. */
.macro finish
    movs r3, #0
    mov r12, #2                 /* 2^128 = 2 */
    umaal r4, r3, r8, r12
    umaal r5, r3, r9, r12
    umaal r6, r3, r10, r12
    umaal r7, r3, r11, r12
    ldrh r9, [r2, #2]
    ldrh r12, [r2], #2
    sub lr, r12, #1             /* w times the weight is w + w (weight - 1) */
    umull r4, r8, r4, r12
    umaal r5, r8, r5, lr
    umaal r6, r8, r6, lr
    umaal r7, r8, r7, lr
    mla r3, r3, r12, r8
    fold r4, r5, r6, r7, r3
    stm r0!, {r4-r7}
    cmp r9, #0
.endm

/* Adds x times `word` at p0, with the new top word in p4. */
.macro row word, p0, p1, p2, p3, p4
    mov \p4, #0
    umaal \p0, \p4, r2, \word
    umaal \p1, \p4, r3, \word
    umaal \p2, \p4, r12, \word
    umaal \p3, \p4, lr, \word
.endm

/* void kb_f127_multiply(struct kb_f127 *x, const struct kb_f127 *y, const uint16_t *weights) */
function kb_f127_multiply
    push {r4-r11, lr}
    grow 8
1:  str r2, [sp, #4]
    str r1, [sp]
    ldr r9, [r1]
    ldr r10, [r1, #4]
    ldr r11, [r1, #8]
    ldr r1, [r1, #12]
    ldr r2, [r0]
    ldr r3, [r0, #4]
    ldr r12, [r0, #8]
    ldr lr, [r0, #12]
    umull r4, r5, r2, r9
    movs r6, #0
    umlal r5, r6, r3, r9
    movs r7, #0
    umlal r6, r7, r12, r9
    mov r8, #0
    umlal r7, r8, lr, r9
    row r10, r5, r6, r7, r8, r9
    row r11, r6, r7, r8, r9, r10
    row r1, r7, r8, r9, r10, r11
    ldr r1, [sp]
    ldr r2, [sp, #4]
    adds r1, #16
    finish
    bne 1b
    shrink 8
    return odd, {r4-r11, pc}
end_function kb_f127_multiply

x0 .req r1
x1 .req r3
x2 .req r12
x3 .req lr

/* void kb_f127_square(struct kb_f127 *x, const uint16_t *weights)
 *
 * Column by column, each product taking in a high word of the column before. Making a cross
 * product twice is quicker than doubling it. */
function kb_f127_square
    push {r4-r11, lr}
    mov r2, r1
1:  ldm r0, {x0, x1, x2, x3}
    umull r4, r8, x0, x0
    umull r5, r9, x0, x1
    umaal r5, r8, x0, x1
    umull r6, r10, x1, x1
    umaal r6, r8, x0, x2
    umaal r6, r9, x0, x2
    umull r7, r11, x0, x3
    umaal r7, r8, x0, x3
    umaal r7, r9, x1, x2
    umaal r7, r10, x1, x2
    umaal r8, r9, x2, x2
    umaal r8, r10, x1, x3
    umaal r8, r11, x1, x3
    umaal r9, r10, x2, x3
    umaal r9, r11, x2, x3
    umaal r10, r11, x3, x3
    finish
    bne 1b
    return odd, {r4-r11, pc}
end_function kb_f127_square
