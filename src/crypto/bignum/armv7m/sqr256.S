/* kb_sqr256(r0 product[16], r1 a[8]) for any value, without a branch. The products of two different
 * limbs are summed in words 1 to 14; the sum is then doubled and the limbs' squares are added.
 * r2 points at a; rows.inc lists the other registers. */
#include "base/kernel.inc"
#include "crypto/bignum/armv7m/rows.inc"

/* Completes the six products among r3-r6 in (w1, ..., w6), where r3 * r4 and r3 * r6 are in. */
.macro finish_triangle w2, w3, w4, w5, w6
    umull \w5, \w6, r5, r6
    add_product adds, \w2, \w3, r3, r5
    add_product adcs, \w4, \w5, r4, r6
    adc \w6, \w6, #0
    add_product adds, \w3, \w4, r4, r5
    adcs \w5, \w5, #0
    adc \w6, \w6, #0
.endm

.macro step j, w0, w1, w2, w3, top
    ldr r12, [r2, #4 * \j]
    row \w0, \w1, \w2, \w3, \top
    str \w0, [r0, #4 * \j]
.endm

.macro store at, word, rest:vararg
    str \word, [r0, #4 * (\at)]
    .ifnb \rest
        store \at + 1, \rest
    .endif
.endm

.macro load base, at, word, rest:vararg
    ldr \word, [\base, #4 * (\at)]
    .ifnb \rest
        load \base, \at + 1, \rest
    .endif
.endm

function kb_sqr256
    push {r4-r11, lr}
    mov r2, r1
    ldm r1, {r3-r6}
    umull r1, r10, r3, r4
    umull r11, r7, r3, r6
    store 1, r1
    finish_triangle r10, r11, r7, r8, r9
    store 2, r10, r11

    movs r10, #0                    /* the lower half times the upper */
    step 4, r7, r8, r9, r10, r11
    step 5, r8, r9, r10, r11, r7
    step 6, r9, r10, r11, r7, r8
    step 7, r10, r11, r7, r8, r9
    store 8, r11

    load r2, 4, r3, r4, r5, r6
    add_product adds, r7, r8, r3, r4
    add_top_product r9, r10, r3, r6
    finish_triangle r8, r9, r10, r11, r12
    store 9, r7, r8, r9, r10, r11, r12

    load r0, 1, r4, r5, r6, r7, r8, r9, r10
    load r2, 0, r3, r12
    adds r4, r4
    .irp word, r5, r6, r7, r8, r9, r10
        adcs \word, \word
    .endr
    rrx r11, r11                    /* the two chains' carries have one weight, and change places */
    umull r3, r1, r3, r3
    adds r4, r1
    add_product adcs, r5, r6, r12, r12
    store 0, r3, r4
    load r2, 2, r3, r4
    add_product adcs, r7, r8, r3, r3
    add_product adcs, r9, r10, r4, r4
    store 2, r5, r6, r7, r8, r9, r10

    load r0, 8, r3, r4, r5, r6, r7, r8, r9
    load r2, 4, r12
    mov r10, #0
    .irp word, r3, r4, r5, r6, r7, r8, r9, r10
        adcs \word, \word
    .endr
    lsls r11, #1
    add_product adcs, r3, r4, r12, r12
    store 8, r3, r4
    load r2, 5, r3, r4, r12
    add_product adcs, r5, r6, r3, r3
    add_product adcs, r7, r8, r4, r4
    add_product adcs, r9, r10, r12, r12
    store 10, r5, r6, r7, r8, r9, r10
    return odd, {r4-r11, pc}
end_function kb_sqr256
