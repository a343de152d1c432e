/* kb_field_fold(r0 = folded, r1 = wide), in constant time and without the slow long multiply.
 *
 * The low word of 38 high + carry comes from MUL. 38 (high >> 8) fits in a register and is at most
 * 45 below that sum >> 8, so the difference of the two gives the next carry. The carry flag runs
 * through the addition of the low half. */
#include "base/kernel.inc"

factor  .req r12
negated .req lr /* minus the carry, in its top byte */
top     .req r7
word    .req r2

.macro times_38 high
    mul     word, \high, factor
    lsr     \high, \high, #8
    mul     \high, \high, factor
.endm

.macro fold_word index, high, low
    times_38 \high
    sub     word, word, negated, asr #24
    rsb     negated, \high, word, lsr #8
    adcs    \low, word
    str     \low, [r0, #4 * \index]
.endm

.macro fold_two_words index
    ldr     r3, [r1, #32 + 4 * \index]
    ldr     r4, [r1, #4 * \index]
    ldr     r5, [r1, #36 + 4 * \index]
    ldr     r6, [r1, #4 + 4 * \index]
    fold_word \index, r3, r4
    fold_word (\index + 1), r5, r6
.endm

function kb_field_fold
    push    {r4-r7, lr}
    mov     factor, #38
    ldr     r3, [r1, #60]
    ldr     top, [r1, #28]
    ldr     r5, [r1, #32]
    ldr     r6, [r1]
    times_38 r3
    rsb     r3, r3, word, lsr #8
    adds    top, word
    sbcs    r4, r4
    mvns    r4, r4
    add     r3, r4, r3, asr #24
    lsls    r3, #1
    add     r3, r3, top, asr #31
    movs    r4, #19
    muls    r3, r4              /* minus 19 times bits 255 and up of the top word */

    times_38 r5
    subs    word, r3
    rsb     negated, r5, word, lsr #8
    adds    r6, word
    str     r6, [r0]
    .irp index, 1, 3, 5
    fold_two_words \index
    .endr

    bic     top, top, #1 << 31
    adc     top, top, #0
    sub     top, top, negated, asr #24
    str     top, [r0, #28]
    return  odd, {r4-r7, pc}
end_function kb_field_fold
