/* Multiplication and squaring modulo 2^255 - 19 with UMAAL, in constant time.
 *
 * Operands are any numbers below 2^256, and results are below 2^255 + 2^230. UMAAL adds two words
 * to a product, which cannot overflow, so the sums need no carry flag. */
#include "base/kernel.inc"
#include "crypto/field25519/armv7em/accumulator.inc"

/* The reduction is that of fold.c, in two halves as registers come free. This one splits
 * low7 + 38 high7 at bit 31, and folds words 0 to 2 into r0 to r2. */
.macro fold_first high0, high1, high2, high7, low7, carry, factor
    mov     \factor, #38
    mov     \carry, #0
    umlal   \low7, \carry, \high7, \factor
    and     \high7, \factor, \low7, asr #31
    bic     \low7, \low7, #1 << 31
    mul     \carry, \carry, \factor
    add     \carry, \carry, \high7, lsr #1
    umaal   r0, \carry, \high0, \factor
    umaal   r1, \carry, \high1, \factor
    umaal   r2, \carry, \high2, \factor
.endm

.macro fold_rest_and_return high3, high4, high5, high6, low7, carry, factor
    transfer ldr, sp, SCRATCH_LOW + 12, r3, r4, r5, r6
    umaal   r3, \carry, \high3, \factor
    umaal   r4, \carry, \high4, \factor
    umaal   r5, \carry, \high5, \factor
    umaal   r6, \carry, \high6, \factor
    add     r7, \low7, \carry
    ldr     pc, [sp, #SCRATCH_RETURN]
.endm

.macro store_low register, word
    str     \register, [sp, #SCRATCH_LOW + 4 * \word]
.endm

/* Half of a. */
x0  .req r0
x1  .req r1
x2  .req r2
x3  .req r7

/* (w3 w2 w1 w0 out) = (x3 x2 x1 x0) factor + (w3 w2 w1 w0) + out: the window moves up by a word. */
.macro row out, factor, w0, w1, w2, w3
    umaal   \out, \w0, x0, \factor
    umaal   \w0, \w1, x1, \factor
    umaal   \w1, \w2, x2, \factor
    umaal   \w2, \w3, x3, \factor
.endm

.macro row_of_low_a out, factor
    mov     \out, #0
    row     \out, \factor, r3, r4, r5, r8
.endm

.macro row_of_high_a out, factor
    row     \out, \factor, r9, r10, r11, r6
.endm

/* Accumulator = a b, with r0 pointing at a and r12 at b. */
function kb_field_product
    str     lr, [sp, #SCRATCH_RETURN]
    str     r0, [sp, #SCRATCH_A]
    ldm     r0, {x0, x1, x2, x3}
    ldm     r12, {r6, r10, r11, lr}

    /* Low a times low b, by columns, so that UMULL starts each sum. Words 4 to 7: r3 r4 r5 r8. */
    umull   r9, r3, x0, r6
    store_low r9, 0
    umull   r9, r4, x0, r10
    umaal   r9, r3, x1, r6
    store_low r9, 1
    umull   r9, r5, x0, r11
    umaal   r9, r3, x1, r10
    umaal   r9, r4, x2, r6
    store_low r9, 2
    umull   r9, r8, x0, lr
    umaal   r9, r3, x1, r11
    umaal   r9, r4, x2, r10
    umaal   r9, r5, x3, r6
    store_low r9, 3
    umaal   r3, r4, x1, lr
    umaal   r3, r5, x2, r11
    umaal   r3, r8, x3, r10
    umaal   r4, r5, x2, lr
    umaal   r4, r8, x3, r11
    umaal   r5, r8, x3, lr

    /* Low a times high b. Words 4 to 7: r9 r10 r11 r6. Words 8 to 11: r3 r4 r5 r8. */
    transfer ldr, r12, 16, r10, r11, r6, lr
    row_of_low_a r9, r10
    row_of_low_a r10, r11
    row_of_low_a r11, r6
    row_of_low_a r6, lr

    /* High a times low b finishes words 4 to 7. */
    str     r3, [sp, #SCRATCH_SPILL]
    ldr     x3, [sp, #SCRATCH_A]
    ldr     lr, [r12]
    transfer ldr, x3, 16, x0, x1, x2, x3
    .irp word, 4, 5, 6, 7
    movs    r3, #0
    row_of_high_a r3, lr
    store_low r3, \word
    ldr     lr, [r12, #4 * (\word - 3)]
    .endr

    /* High a times high b takes in the first sum for words 8 to 11. */
    ldr     r3, [sp, #SCRATCH_SPILL]
    row_of_high_a r3, lr
    ldr     lr, [r12, #20]
    row_of_high_a r4, lr
    ldrd    lr, r12, [r12, #24]
    row_of_high_a r5, lr
    row_of_high_a r8, r12

    transfer ldr, sp, SCRATCH_LOW, r0, r1, r2
    ldr     r7, [sp, #SCRATCH_LOW + 28]
    fold_first r3, r4, r5, r6, r7, lr, r12
    fold_rest_and_return r8, r9, r10, r11, r7, lr, r12
end_function kb_field_product

/* Squaring sums the products a[i] a[j], i < j, a column at a time, and doubles each column as it
 * adds the squares. The carry flag runs through all of it. */

/* (odd, column) = 2 column + a^2, and the bit that doubling took from the column before. */
.macro finish_even column, odd, a, before
    mov     \odd, \column
    umaal   \column, \odd, \a, \a
    adcs    \column, \column, \before, lsr #31
.endm

.macro finish_odd odd, column
    adcs    \odd, \odd, \column, lsl #1
.endm

/* Adds products to a column. Each takes in a carry from the column before and leaves its own. */
.macro products column, carry, a, b, more:vararg
    umaal   \column, \carry, \a, \b
    .ifnb \more
    products \column, \more
    .endif
.endm

.macro new_column column, terms:vararg
    mov     \column, #0
    products \column, \terms
.endm

even    .req r8
odd     .req r9
cross   .req r10 /* the last odd column, not doubled */
carry0  .req r11
carry1  .req r12
carry2  .req lr

/* Accumulator = accumulator^2. */
function kb_field_accumulator_square
    str     lr, [sp, #SCRATCH_RETURN]
    umull   even, odd, r0, r0
    store_low even, 0
    umull   cross, carry0, r0, r1
    adds    odd, odd, cross, lsl #1
    store_low odd, 1

    new_column even, carry0, r0, r2
    finish_even even, odd, r1, cross
    store_low even, 2
    umull   cross, carry1, r0, r3
    products cross, carry0, r1, r2
    finish_odd odd, cross
    store_low odd, 3

    new_column even, carry0, r0, r4, carry1, r1, r3
    finish_even even, odd, r2, cross
    store_low even, 4
    umull   cross, carry2, r0, r5
    products cross, carry0, r1, r4, carry1, r2, r3
    finish_odd odd, cross
    store_low odd, 5

    new_column even, carry0, r0, r6, carry1, r1, r5, carry2, r2, r4
    finish_even even, odd, r3, cross
    store_low even, 6
    umull   cross, r0, r0, r7 /* r0 is a fourth carry from here on */
    products cross, carry0, r1, r6, carry1, r2, r5, carry2, r3, r4
    finish_odd odd, cross

    /* Words 7 to 15 stay in registers: odd, carry0, even, carry1, r3, carry2, r4, r5, r6. */
    products carry0, carry1, r1, r7, carry2, r2, r6, r0, r3, r5
    finish_even carry0, even, r4, cross
    new_column cross, carry1, r2, r7, carry2, r3, r6, r0, r4, r5
    finish_odd even, cross

    products carry1, carry2, r3, r7, r0, r4, r6
    finish_even carry1, r3, r5, cross
    new_column cross, carry2, r4, r7, r0, r5, r6
    finish_odd r3, cross

    products carry2, r0, r5, r7
    finish_even carry2, r4, r6, cross
    mov     r5, #0
    products r0, r5, r6, r7
    finish_odd r4, r0

    finish_even r5, r6, r7, r0
    adc     r6, r6, #0

    transfer ldr, sp, SCRATCH_LOW, r0, r1, r2
    fold_first carry0, even, carry1, r6, odd, cross, r7
    mov     carry0, r3
    mov     even, r4
    mov     carry1, r5
    fold_rest_and_return carry0, carry2, even, carry1, odd, cross, r7
end_function kb_field_accumulator_square

    .equ RESULT, SCRATCH_SIZE
    .equ TIMES, SCRATCH_SPILL /* squaring spills nothing */

.macro enter
    push    {lr}
    push    {r0, r4-r11}
    grow    SCRATCH_SIZE
.endm

.macro store_result_and_return
    ldr     r12, [sp, #RESULT]
    stm     r12, {r0-r7}
    shrink  SCRATCH_SIZE + 4
    return  odd, {r4-r11, pc}
.endm

function kb_field_multiply
    enter
    mov     r0, r1
    mov     r12, r2
    bl      kb_field_product
    store_result_and_return
end_function kb_field_multiply

function kb_field_square
    enter
    mov     r8, r2
    ldm     r1, {r0-r7}
1:  str     r8, [sp, #TIMES]
    bl      kb_field_accumulator_square
    ldr     r8, [sp, #TIMES]
    subs    r8, #1
    bne     1b
    store_result_and_return
end_function kb_field_square
