/* kb_p384_mul(r0 result, r1 a, r2 b) and kb_p384_sqr(r0 result, r1 a): Montgomery products of
 * numbers below p, with UMAAL. No branches.
 *
 * The frame holds the 24 columns of the plain product t. That is made in strips: four limbs of a stay
 * in r4-r7 while b passes by, and r8-r11 are the window of the sum. */
#include "crypto/bignum/armv7em/rows.inc"
#include "crypto/p384/armv7m/element.inc"

#define COLUMN(k) [sp, #4 * (k)]
.equ FRAME, 4 * 24

.macro step at, low, factor
    row     \low, \factor, r8, r4, r9, r5, r10, r6, r11, r7
    str     \low, COLUMN(\at)
.endm

.macro clear_window
    movs    r0, #0
    umull   r8, r9, r0, r0
    umull   r10, r11, r0, r0
.endm

.macro store_window at
    str     r8, COLUMN(\at)
    str     r9, COLUMN(\at + 1)
    str     r10, COLUMN(\at + 2)
    str     r11, COLUMN(\at + 3)
.endm

/* Two rows, for the limbs j and j + 1 at r2. `fresh` says that their columns hold nothing yet. */
.macro two_rows at, j, fresh
    ldr     r12, [r2, #4 * \j]
    ldr     lr, [r2, #4 * \j + 4]
  .if \fresh
    movs    r0, #0
    movs    r3, #0
  .else
    ldr     r0, COLUMN(\at + \j)
    ldr     r3, COLUMN(\at + \j + 1)
  .endif
    step    (\at + \j), r0, r12
    step    (\at + \j + 1), r3, lr
.endm

/* Adds the next four limbs at r1, which weigh 2^(32 at), times b. */
.macro strip at
    ldm     r1!, {r4-r7}
    clear_window
  .irp j, 0, 2, 4, 6, 8, 10
    two_rows \at, \j, (\at == 0)
  .endr
    store_window (\at + 12)
.endm

function kb_p384_sqr
    mov     r2, r1
    b       kb_p384_mul
end_function kb_p384_sqr

/* With B = 2^32, p is B^12 - c for c = 1 + (B - 1) B + (B - 1) B^2 + B^4. If m c = t modulo B^12,
 * the result is (t - m c) / B^12 + m. So m[k] is t[k] less column k of m (c - 1), which is
 *     (B - 1) m[k-1] + (B - 1) m[k-2] + m[k-4].
 * That runs on UMAAL, with B - 1 in r0 and the carries in r2 and lr. The borrow runs on the flag. */
.macro clear_column k, new, back1, back2, back4
    ldr     \new, COLUMN(\k)
    umaal   \back4, r2, \back1, r0
    umaal   \back4, lr, \back2, r0
    sbcs    \new, \back4
    str     \new, COLUMN(\k)
.endm

.macro add_columns k, low, high, add=adcs
    ldrd    r0, r2, COLUMN(\k)
    \add    \low, r0
    adcs    \high, r2
.endm

function kb_p384_mul
    push    {lr}
    push    {r0, r4-r11}
    grow    FRAME
    strip   0
    strip   4
    strip   8

    /* m[k] is in r(8 + k mod 5), and the limbs below m[0] are zeros, as is r1. */
    movs    r2, #0
    umull   r1, r10, r2, r2
    umull   r11, r12, r2, r2
    mov     lr, r2
    mov     r0, #-1
    cmp     r0, r0
    ldr     r8, COLUMN(0)
    clear_column 1, r9, r8, r12, r10
    clear_column 2, r10, r9, r8, r11
    clear_column 3, r11, r10, r9, r12
    clear_column 4, r12, r11, r10, r8
    clear_column 5, r8, r12, r11, r9
    clear_column 6, r9, r8, r12, r10
    clear_column 7, r10, r9, r8, r11
    clear_column 8, r11, r10, r9, r12
    clear_column 9, r12, r11, r10, r8
    clear_column 10, r8, r12, r11, r9
    clear_column 11, r9, r8, r12, r10

    /* The rest of m c is in r11, r12, r8, r9 and r2, and is taken from m, which it cannot exceed. */
    umaal   r11, r2, r9, r0
    umaal   r11, lr, r8, r0
    umaal   r12, r2, r9, r0
    mov     r0, #1
    umaal   r12, lr, r1, r1
    umaal   r8, r2, lr, r0
    umaal   r9, r2, r1, r1
    ldm     sp, {r1, r3-r7}
    sbcs    r1, r11
    sbcs    r3, r12
    sbcs    r4, r8
    sbcs    r5, r9
    sbcs    r6, r2
    add     r0, sp, #4 * 6
    ldm     r0, {r8-r12, lr}
  .irp limb, r7, r8, r9, r10, r11, r12, lr
    sbcs    \limb, \limb, #0
  .endr

    add_columns 12, r1, r3, adds
    add_columns 14, r4, r5
    add_columns 16, r6, r7
    add_columns 18, r8, r9
    add_columns 20, r10, r11
    add_columns 22, r12, lr
    reduce_once
    shrink  FRAME
    store_and_return
end_function kb_p384_mul
