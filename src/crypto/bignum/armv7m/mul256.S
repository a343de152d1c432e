/* kb_mul256(r0 product[16], r1 a[8], r2 b[8]) for any values, without a branch: each half of a
 * stays in registers while b passes by. r7-r11 hold the sum's window; rows.inc lists the rest. */
#include "base/kernel.inc"
#include "crypto/bignum/armv7m/rows.inc"

/* Adds the row of b[j] and stores product[base + j]. Where `merge` is set, that word already holds
 * a part of the sum. */
.macro step base, j, merge, w0, w1, w2, w3, top
    ldr r12, [r2, #4 * \j]
    .if \merge
        ldr r1, [r0, #4 * (\base + \j)]
        adds \w0, \w0, r1
        row \w0, \w1, \w2, \w3, \top, adcs
    .else
        row \w0, \w1, \w2, \w3, \top
    .endif
    str \w0, [r0, #4 * (\base + \j)]
.endm

/* Rows 1 to 7, and the four words that are left in the window. */
.macro other_rows base, merge
    step \base, 1, 0, r8, r9, r10, r11, r7
    step \base, 2, 0, r9, r10, r11, r7, r8
    step \base, 3, 0, r10, r11, r7, r8, r9
    step \base, 4, \merge, r11, r7, r8, r9, r10
    step \base, 5, \merge, r7, r8, r9, r10, r11
    step \base, 6, \merge, r8, r9, r10, r11, r7
    step \base, 7, \merge, r9, r10, r11, r7, r8
    .set at, 4 * (\base + 8)
    .irp word, r10, r11, r7, r8
        str \word, [r0, #at]
        .set at, at + 4
    .endr
.endm

function kb_mul256
    ldr r12, [r2]
    push {lr}
    push {r1, r4-r11}
    ldm r1, {r3-r6}
    umull r7, r8, r3, r12
    umull r9, r10, r5, r12
    add_product adds, r8, r9, r4, r12
    add_top_product r10, r11, r6, r12
    str r7, [r0]
    other_rows 0, 0

    ldr r1, [sp], #4
    .set at, 16
    .irp word, r7, r8, r9, r10
        ldr \word, [r0, #at]
        .set at, at + 4
    .endr
    .set at, 16
    .irp limb, r3, r4, r5, r6
        ldr \limb, [r1, #at]
        .set at, at + 4
    .endr
    step 4, 0, 0, r7, r8, r9, r10, r11
    other_rows 4, 1
    return odd, {r4-r11, pc}
end_function kb_mul256
