/* Products modulo 2^127 - 1 for Armv7-M without UMAAL. Factors are any 128 bits, and results are
 * at most p. UMULL leaves the flags alone, so a carry chain runs across it; UMLAL would be slower.
 * Both stop early on small operands, so this is not for secrets. */
#include "base/kernel.inc"
#include "crypto/qdsa/armv7m/fold.inc"

/* Takes the product h3..h0 l3..l0 times the weight at `weights` to [r0], and sets Z if that was
 * the last. `top` and `weight` are temporaries. */
.macro finish weights, top, weight, l0, l1, l2, l3, h0, h1, h2, h3
    lsr \top, \h3, #31          /* 2^128 = 2 */
    adds \h0, \h0
    adcs \h1, \h1
    adcs \h2, \h2
    adc \h3, \h3
    adds \l0, \h0
    adcs \l1, \h1
    adcs \l2, \h2
    adcs \l3, \h3
    adc \top, #0
    ldrh \h3, [\weights, #2]
    ldrh \weight, [\weights], #2
    cmp \weight, #1
    beq 2f
    umull \l0, \h0, \l0, \weight
    umull \l1, \h1, \l1, \weight
    adds \l1, \h0
    umull \l2, \h0, \l2, \weight
    adcs \l2, \h1
    umull \l3, \h1, \l3, \weight
    adcs \l3, \h0
    mul \top, \top, \weight
    adc \top, \h1
2:  fold \l0, \l1, \l2, \l3, \top
    str \l1, [r0, #4]
    str \l2, [r0, #8]
    str \l3, [r0, #12]
    str \l0, [r0], #16
    cmp \h3, #0
.endm

/* Adds x (r2, r3, r12, lr) times the next word of y at p0, with the new top word in p4. */
.macro row p0, p1, p2, p3, p4
    ldr r9, [r1], #4
    umull r10, r11, r3, r9
    adds \p1, r10
    adcs \p2, r11
    umull r10, \p4, lr, r9
    adcs \p3, r10
    adc \p4, #0
    umull r10, r11, r2, r9
    adds \p0, r10
    adcs \p1, r11
    umull r10, r11, r12, r9
    adcs \p2, r10
    adcs \p3, r11
    adc \p4, #0
.endm

/* void kb_f127_multiply(struct kb_f127 *x, const struct kb_f127 *y, const uint16_t *weights)
 *
 * r4-r8 slide along the product, whose first three words wait on the stack with the weights. */
function kb_f127_multiply
    push {r4-r11, lr}
    grow 16
1:  str r2, [sp, #12]
    ldr r2, [r0]
    ldr r3, [r0, #4]
    ldr r12, [r0, #8]
    ldr lr, [r0, #12]
    ldr r9, [r1], #4
    umull r4, r5, r2, r9
    umull r6, r7, r12, r9
    umull r10, r11, r3, r9
    adds r5, r10
    adcs r6, r11
    umull r10, r8, lr, r9
    adcs r7, r10
    adc r8, #0
    str r4, [sp]
    row r5, r6, r7, r8, r4
    str r5, [sp, #4]
    row r6, r7, r8, r4, r5
    str r6, [sp, #8]
    row r7, r8, r4, r5, r6
    ldr r2, [sp, #12]
    ldr r9, [sp]
    ldr r10, [sp, #4]
    ldr r11, [sp, #8]
    finish r2, r3, r12, r9, r10, r11, r7, r8, r4, r5, r6
    bne 1b
    shrink 16
    return odd, {r4-r11, pc}
end_function kb_f127_multiply

x0 .req r2
x1 .req r3
x2 .req r12
x3 .req lr

/* void kb_f127_square(struct kb_f127 *x, const uint16_t *weights), with the product in r4-r11 */
function kb_f127_square
    push {r4-r11, lr}
1:  ldm r0, {x0, x1, x2, x3}
    umull r5, r6, x0, x1        /* the cross products */
    umull r7, r8, x0, x3
    umull r9, r10, x2, x3
    umull r4, r11, x0, x2
    adds r6, r4
    adcs r7, r11
    umull r4, r11, x1, x3
    adcs r8, r4
    adcs r9, r11
    adc r10, #0
    umull r4, r11, x1, x2
    adds r7, r4
    adcs r8, r11
    adcs r9, #0
    adc r10, #0

    lsr r11, r10, #31           /* twice */
    adds r5, r5
    .irp word, r6, r7, r8, r9, r10
        adcs \word, \word
    .endr

    umull r4, x0, x0, x0        /* and the squares */
    adds r5, x0
    umull x0, x1, x1, x1
    adcs r6, x0
    adcs r7, x1
    umull x0, x1, x2, x2
    adcs r8, x0
    adcs r9, x1
    umull x0, x1, x3, x3
    adcs r10, x0
    adc r11, x1
    finish r1, r2, r3, r4, r5, r6, r7, r8, r9, r10, r11
    bne 1b
    return odd, {r4-r11, pc}
end_function kb_f127_square
