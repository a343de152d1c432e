/* Montgomery products modulo p with UMAAL. Registers and ranges: armv7m/accumulator.inc.
 * No branches.
 *
 * To the product t goes the multiple m p that clears its low half. As -1/p is 1 modulo 2^32, limb
 * m[k] is just column k of the sum, and that column is
 *     t[k] + m[k-3] + m[k-6] + (2^32 - 1) m[k-7].
 * UMAAL takes two addends, and each of a product's low columns leaves two of them unused. So most
 * terms of the low half ride along for nothing. */
#include "crypto/p256/armv7m/accumulator.inc"

/* The frame holds columns 0 to 7. */
.equ M0, 0
.equ M1, 4
.equ M2, 8
.equ M3, 12
.equ M4, 16
.equ M5, 20
.equ M6, 24
.equ M7, 28

/* (w0, w1, w2, w3, extra) = (w0, w1, w2, w3) + extra + (r0, r1, r2, r3) * factor */
.macro row w0, w1, w2, w3, extra, factor
    umaal   \w0, \extra, r0, \factor
    umaal   \w1, \extra, r1, \factor
    umaal   \w2, \extra, r2, \factor
    umaal   \w3, \extra, r3, \factor
.endm

/* Adds m p - 2^256 p to the high columns h0..h7, and leaves `mask` at -1 if that is negative, else
 * at 0. The frame's column 7 lacks its last term; if `late`, columns 6 and 7 lack m[k-6] too.
 * The term (2^32 - 1) m[k-7] runs on UMAAL with `carry`, while the others run on the flag. */
.macro reduce late, h0, h1, h2, h3, h4, h5, h6, h7, even, odd, m6, m7, carry, mask
    ldr     \even, [sp, #M0]
    ldr     \odd, [sp, #M1]
    ldr     \m6, [sp, #M6]
    ldr     \m7, [sp, #M7]
    mov     \mask, #-1
    movs    \carry, #0
  .if \late
    adds    \m6, \even
    adcs    \m7, \odd
  .endif
    umaal   \m7, \carry, \even, \mask
    umaal   \h0, \carry, \odd, \mask
    ldr     \even, [sp, #M2]
    ldr     \odd, [sp, #M3]
  .if \late
    adcs    \h0, \even
  .else
    adds    \h0, \even
  .endif
    umaal   \h1, \carry, \even, \mask
    adcs    \h1, \odd
    umaal   \h2, \carry, \odd, \mask
    ldr     \even, [sp, #M4]
    ldr     \odd, [sp, #M5]
    adcs    \h2, \even
    umaal   \h3, \carry, \even, \mask
    adcs    \h3, \odd
    umaal   \h4, \carry, \odd, \mask
    adcs    \h4, \m6
    umaal   \h5, \carry, \m6, \mask
    adcs    \h5, \m7
    umaal   \h6, \carry, \m7, \mask
    adcs    \h6, \h6, #0
    adcs    \h7, \carry
    sbc     \mask, \mask, \mask

    /* m[k-3] ends where 2^256 - p, which is (1, 0, 0, -1, -1, -1, -2, 0), begins. */
    cmp     \mask, \mask
    adcs    \h0, \odd
    adcs    \h1, \m6
    adcs    \h2, \m7
    adcs    \h3, \h3, #-1
    adcs    \h4, \h4, #-1
    adcs    \h5, \h5, #-1
    sbcs    \h6, \h6, #1
    adcs    \h7, \h7, #0
    adc     \mask, \mask, #0
.endm

.equ COLUMN11, 32
.equ HIGH_LIMBS, 36

/* Two passes over the operand, each with four limbs of the accumulator in r0-r3. */
function kb_p256_acc_mul
    push    {r4-r7, lr}
    grow    HIGH_LIMBS
    ldrd    lr, r11, [r12]
    umull   r4, r5, r0, lr
    umull   r9, r6, r1, lr
    umull   r10, r7, r2, lr
    mov     r8, #0
    umaal   r7, r8, r3, lr
    row     r5, r6, r7, r8, r9, r11
    ldrd    lr, r11, [r12, #8]
    row     r6, r7, r8, r9, r10, lr
    str     r4, [sp, #M0]
    row     r7, r8, r9, r10, r4, r11        /* column 3 takes m[0], and so on */
    ldrd    lr, r11, [r12, #16]
    str     r5, [sp, #M1]
    row     r8, r9, r10, r4, r5, lr
    str     r6, [sp, #M2]
    row     r9, r10, r4, r5, r6, r11
    ldr     lr, [r12, #24]
    ldr     r11, [sp, #M1]
    str     r7, [sp, #M3]
    row     r10, r4, r5, r6, r7, lr
    ldr     lr, [r12, #28]
    row     r4, r5, r6, r7, r11, lr         /* columns 4 to 10: r8, r9, r10, r4, r5, r6, r7 */
    str     r11, [sp, #COLUMN11]

    ldr     r0, [sp, #HIGH_LIMBS]
    ldr     r1, [sp, #HIGH_LIMBS + 4]
    ldr     r2, [sp, #HIGH_LIMBS + 8]
    ldr     r3, [sp, #HIGH_LIMBS + 12]
    ldr     lr, [r12]
    mov     r11, #0
    row     r8, r9, r10, r4, r11, lr
    str     r8, [sp, #M4]
    ldr     lr, [r12, #4]
    mov     r8, #0
    row     r9, r10, r4, r11, r8, lr
    str     r9, [sp, #M5]
    ldr     lr, [r12, #8]
    ldr     r9, [sp, #M0]
    row     r10, r4, r11, r8, r9, lr
    str     r10, [sp, #M6]
    ldr     lr, [r12, #12]
    ldr     r10, [sp, #M4]
    row     r4, r11, r8, r9, r10, lr
    str     r4, [sp, #M7]
    ldrd    lr, r4, [r12, #16]
    row     r11, r8, r9, r10, r5, lr
    row     r8, r9, r10, r5, r6, r4
    ldr     lr, [r12, #24]
    ldr     r4, [r12, #28]
    ldr     r12, [sp, #COLUMN11]
    row     r9, r10, r5, r6, r7, lr
    row     r10, r5, r6, r7, r12, r4

    reduce  0, r11, r8, r9, r10, r5, r6, r7, r12, r0, r1, r2, r3, r4, lr
    add_p_if lr, r11, r8, r9, r10, r5, r6, r7, r12
    shrink  HIGH_LIMBS + 16
    return_using lr, odd, {pc}
end_function kb_p256_acc_mul

/* Row i of a square is a[i] times: the limbs below it, doubled, and a[i] itself. The limbs are
 * doubled in place, through the flag, once their own row is done. The bit that this pushes out of
 * the limb below makes one more addend, `spill`, for the column of a[i]^2. */
.macro double_below spill, limb, below, doubling=adcs
    and     \spill, \limb, \below, asr #31
    \doubling \below, \below
.endm

/* Adds `limb` times each of a list of (column, factor), carrying in `extra`. */
.macro short_row limb, extra, column, factor, rest:vararg
    umaal   \column, \extra, \factor, \limb
  .ifnb \rest
    short_row \limb, \extra, \rest
  .endif
.endm

function kb_p256_acc_sqr
    push    {lr}
    grow    36
    umull   r8, r9, r0, r0
    str     r8, [sp, #M0]
    double_below r10, r1, r0, adds
    mov     r11, #0
    short_row r1, r11, r9, r0, r10, r1
    str     r9, [sp, #M1]
    double_below r12, r2, r1
    mov     lr, #0
    short_row r2, lr, r10, r0, r11, r1, r12, r2
    str     r10, [sp, #M2]
    double_below r10, r3, r2
    short_row r3, r8, r11, r0, r12, r1, lr, r2, r10, r3     /* column 3 takes m[0], and so on */
    str     r11, [sp, #M3]

    double_below r11, r4, r3
    row     r12, lr, r10, r8, r9, r4
    str     r12, [sp, #M4]
    ldr     r12, [sp, #M2]
    row     lr, r10, r8, r9, r12, r5
    str     lr, [sp, #M5]
    ldr     lr, [sp, #M3]
    row     r10, r8, r9, r12, lr, r6
    str     r10, [sp, #M6]
    ldr     r10, [sp, #M4]
    row     r8, r9, r12, lr, r10, r7                        /* columns 8 to 11: r9, r12, lr, r10 */
    str     r8, [sp, #M7]

    short_row r4, r11, r9, r4
    double_below r3, r5, r4
    short_row r5, r12, r11, r4, r3, r5
    double_below r8, r6, r5
    short_row r6, lr, r3, r4, r12, r5, r8, r6
    double_below r2, r7, r6
    short_row r7, r10, r12, r4, r8, r5, lr, r6, r2, r7

    reduce  1, r9, r11, r3, r12, r8, lr, r2, r10, r0, r1, r4, r5, r6, r7
    mov     r6, r2
    add_p_if r7, r9, r11, r3, r12, r8, lr, r6, r10
    shrink  36
    return_using lr, odd, {pc}
end_function kb_p256_acc_sqr

c_function kb_p256_mul, kb_p256_acc_mul
c_function kb_p256_sqr, kb_p256_acc_sqr
