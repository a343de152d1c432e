/* Products modulo 2^127 - 1 for Armv6-M, in constant time. Factors are any 128 bits, and results
 * are at most p.
 *
 * A factor is eight digits of 16 bits. The products of one digit with every second digit of the
 * other factor fall on adjacent words, so they are added in one carry chain, at three instructions
 * each: neither MOV nor MULS touches the carry. Products at odd digits are summed apart, and shifted
 * into place once. Words from the fourth up come down doubled, since 2^128 = 2.
 *
 *   r0-r3, r4     the sum, and what carries out of it
 *   r8-r12, lr    digits 0 to 5 of x
 *   r7            digit 7
 *   r6            digit 6 in a multiplication; a square has that on the stack */
#include "base/kernel.inc"
#include "crypto/qdsa/armv6m/fold.inc"

/* The stack. X, Y and WEIGHTS are the arguments, as pushed, and move on with each element. */
.set LOW_WORDS, 0
.set DIGITS_OF_Y, 16
.set SPARE, 48
.set LOCALS, 52
.set X, LOCALS
.set Y, LOCALS + 4
.set WEIGHTS, LOCALS + 8

.macro enter
    push {r4-r7, lr}
    mov r4, r8
    mov r5, r9
    mov r6, r10
    mov r7, r11
    push {r0-r2, r4-r7}
    grow LOCALS
.endm

.macro split_word word, low, high
    uxth r5, \word
    mov \low, r5
    lsrs \word, #16
    mov \high, \word
.endm

/* The digits of [r0]. */
.macro split_x
    ldm r0, {r0-r3}
    split_word r0, r8, r9
    split_word r1, r10, r11
    split_word r2, r12, lr
    uxth r6, r3
    lsrs r7, r3, #16
.endm

.macro double_sum
    adds r0, r0
    .irp word, r1, r2, r3
        adcs \word, \word
    .endr
.endm

.macro shift_word word, below, count
    lsls \word, #\count
    lsrs r5, \below, #32 - \count
    orrs \word, r5
.endm

.macro shift_sum count
    shift_word r4, r3, \count
    shift_word r3, r2, \count
    shift_word r2, r1, \count
    shift_word r1, r0, \count
    lsls r0, #\count
.endm

/* word = word r5 + r6 + carry, with the excess in r6 and the carry. */
.macro weigh_word word
    uxth r7, \word
    muls r7, r5
    adcs r7, r6
    lsrs \word, #16
    muls \word, r5
    lsrs r6, \word, #16
    lsls \word, #16
    adds \word, r7
.endm

/* Takes r4:r3:r2:r1:r0, folded so that r4 is small, times its weight to x. Goes back to `again`
 * with r0 at the next element, or returns. */
.macro finish again
    ldr r6, [sp, #WEIGHTS]
    ldrh r5, [r6]
    adds r6, #2
    str r6, [sp, #WEIGHTS]
    mov r12, r6
    cmp r5, #1
    beq 2f
    movs r6, #0
    adds r6, #0                 /* clears the carry */
    .irp word, r0, r1, r2, r3
        weigh_word \word
    .endr
    muls r4, r5
    adcs r4, r6
2:  fold r0, r1, r2, r3, r4
    fold_again r0, r3, r4
    ldr r5, [sp, #X]
    stm r5!, {r0-r3}
    mov r6, r12
    ldrh r6, [r6]
    cmp r6, #0
    beq 3f
    str r5, [sp, #X]
    movs r0, r5
    b \again
3:  shrink LOCALS + 12
    pop {r4}
    pop {r5-r7}
    mov r8, r4
    mov r9, r5
    mov r10, r6
    mov r11, r7
    return odd, {r4-r7, pc}
.endm

/* Multiplication. A row takes its digit of y in r5, and makes each product in r4. */

.macro row_term add, word, digit
    mov r4, \digit
    muls r4, r5
    \add \word, r4
.endm

.macro row j, w0, w1, w2, w3, d0, d1, d2, d3
    ldr r5, [sp, #DIGITS_OF_Y + 4 * \j]
    row_term adds, \w0, \d0
    row_term adcs, \w1, \d1
    row_term adcs, \w2, \d2
    muls r5, \d3
    adcs \w3, r5
.endm

/* Adds digit j of y times the even or the odd digits of x. Where w3 holds no more than 2^16 + 1,
 * nothing carries out. */
.macro even_row j, w0, w1, w2, w3
    row \j, \w0, \w1, \w2, \w3, r8, r10, r12, r6
.endm

.macro odd_row j, w0, w1, w2, w3
    row \j, \w0, \w1, \w2, \w3, r9, r11, lr, r7
.endm

/* Word k is final. Its register becomes word k + 4, which starts from the carry. */
.macro retire k, word
    str \word, [sp, #LOW_WORDS + 4 * \k]
    movs \word, #0
    adcs \word, \word
.endm

/* Adds the retired words to twice r0-r3, which must not carry unless `high_carries`. */
.macro add_low_words high_carries
    movs r4, #0
    double_sum
    .if \high_carries
        adcs r4, r4
    .endif
    .set offset, LOW_WORDS
    .irp word, r0, r1, r2, r3
        ldr r5, [sp, #offset]
        .if offset == LOW_WORDS
            adds \word, r5
        .else
            adcs \word, r5
        .endif
        .set offset, offset + 4
    .endr
    movs r5, #0
    adcs r4, r5
.endm

/* void kb_f127_multiply(struct kb_f127 *x, const struct kb_f127 *y, const uint16_t *weights) */
function kb_f127_multiply
    enter
1:  split_x
    ldr r0, [sp, #Y]
    add r5, sp, #DIGITS_OF_Y
    .rept 2
        ldm r0!, {r2, r4}
        uxth r1, r2
        lsrs r2, #16
        uxth r3, r4
        lsrs r4, #16
        stm r5!, {r1-r4}
    .endr
    str r0, [sp, #Y]

    ldr r3, [sp, #DIGITS_OF_Y]  /* the products at odd digits, in all less than 2^225 */
    mov r0, r9
    mov r1, r11
    mov r2, lr
    muls r0, r3
    muls r1, r3
    muls r2, r3
    muls r3, r7
    even_row 1, r0, r1, r2, r3
    retire 0, r0
    odd_row 2, r1, r2, r3, r0
    even_row 3, r1, r2, r3, r0
    retire 1, r1
    odd_row 4, r2, r3, r0, r1
    even_row 5, r2, r3, r0, r1
    retire 2, r2
    odd_row 6, r3, r0, r1, r2
    even_row 7, r3, r0, r1, r2
    retire 3, r3
    add_low_words high_carries=0
    shift_sum 16                /* the sum was below 2^128 + 2^98, so r4 is at most 2^16 */
    str r4, [sp, #SPARE]

    even_row 0, r0, r1, r2, r3  /* the products at even digits, on top of that */
    str r0, [sp, #LOW_WORDS]
    ldr r0, [sp, #SPARE]
    movs r4, #0
    adcs r0, r4
    odd_row 1, r1, r2, r3, r0
    even_row 2, r1, r2, r3, r0
    retire 1, r1
    odd_row 3, r2, r3, r0, r1
    even_row 4, r2, r3, r0, r1
    retire 2, r2
    odd_row 5, r3, r0, r1, r2
    even_row 6, r3, r0, r1, r2
    retire 3, r3
    odd_row 7, r0, r1, r2, r3
    add_low_words high_carries=1
    finish 1b
end_function kb_f127_multiply

/* Squaring. A chain takes its common digit in r6 or r7, and makes each product in r5. */

.macro digit to, i
    .if \i == 6
        ldr \to, [sp, #SPARE]
    .else
        .set place, 0
        .irp register, r8, r9, r10, r11, r12, lr, none, r7
            .if place == \i
                mov \to, \register
            .endif
            .set place, place + 1
        .endr
    .endif
.endm

/* Adds `common` times each digit, the first at the first of `words`, and carries into the rest. */
.macro terms add, common, i, j, k, l, word, more:vararg
    .ifnb \i
        digit r5, \i
        .ifb \common
            muls r5, r5
        .else
            muls r5, \common
        .endif
    .endif
    \add \word, r5
    .ifnb \more
        .ifnb \i
            .ifb \j
                movs r5, #0
            .endif
        .endif
        terms adcs, \common, \j, \k, \l, , \more
    .endif
.endm

.macro chain common, i, j, k, l, words:vararg
    .if \common == 7
        terms adds, r7, \i, \j, \k, \l, \words
    .else
        digit r6, \common
        terms adds, r6, \i, \j, \k, \l, \words
    .endif
.endm

.macro double_sum_and_top
    double_sum
    adcs r4, r4
.endm

/* void kb_f127_square(struct kb_f127 *x, const uint16_t *weights)
 *
 * With D for the digits' squares, and E and O for the cross products at even and odd digits, each
 * split at 2^128, the result is  D0 + 2 (D1 + E0 + 2 (E1 + 2^15 (O0 + 2 O1))). */
function kb_f127_square
    movs r2, r1
    enter
1:  split_x
    str r6, [sp, #SPARE]

    mov r0, r10                 /* O1 */
    mov r1, r12
    movs r2, r6
    muls r0, r7
    muls r1, r7
    muls r2, r7
    movs r3, #0
    movs r4, #0
    terms adds, r6, 3, 5, , , r0, r1, r2
    chain 5, 4, , , , r0, r1, r2, r3
    double_sum
    chain 0, 1, 3, 5, 7, r0, r1, r2, r3         /* O0 */
    chain 2, 1, 3, 5, , r1, r2, r3, r4
    chain 4, 1, 3, , , r2, r3, r4
    chain 6, 1, , , , r3, r4
    shift_sum 15
    chain 7, 1, 3, 5, , r0, r1, r2, r3, r4      /* E1 */
    chain 6, 2, 4, , , r0, r1, r2, r3, r4
    chain 5, 3, , , , r0, r1, r2, r3, r4
    double_sum_and_top
    terms adds, , 4, 5, 6, 7, r0, r1, r2, r3, r4 /* D1 */
    chain 0, 2, 4, 6, , r1, r2, r3, r4          /* E0 */
    chain 1, 3, 5, , , r2, r3, r4
    chain 2, 4, , , , r3, r4
    double_sum_and_top
    terms adds, , 0, 1, 2, 3, r0, r1, r2, r3, r4 /* D0 */
    fold r0, r1, r2, r3, r4
    finish 1b
end_function kb_f127_square
