/* kb_field_fold(r0 = folded, r1 = wide), in constant time and without a long multiply.
 *
 * The low word of 38 high + low + carry comes from MULS. The same sum of words shifted right by 8
 * fits in a register and is at most 47 too small, so the difference of the two gives the carry. */
#include "base/kernel.inc"

factor  .req r2
negated .req r3 /* minus the carry */
word    .req r4
low     .req r5
rough   .req r6
top     .req r7

.macro begin_word index
    ldr     word, [r1, #32 + 4 * \index]
    ldr     low, [r1, #4 * \index]
    lsrs    rough, word, #8
    muls    rough, factor
    muls    word, factor
    adds    word, low
    lsrs    low, #8
    adds    rough, low
.endm

.macro find_carry
    lsrs    negated, word, #8
    subs    negated, rough
    asrs    negated, #24
.endm

function kb_field_fold
    push    {r4-r7, lr}
    movs    factor, #38
    begin_word 7
    find_carry
    lsls    top, word, #1
    lsrs    word, #31
    adds    negated, negated
    subs    negated, word
    movs    word, #19
    muls    negated, word

    .irp index, 0, 1, 2, 3, 4, 5, 6
    begin_word \index
    subs    word, negated
    str     word, [r0, #4 * \index]
    find_carry
    .endr

    lsrs    top, #1
    subs    top, negated
    str     top, [r0, #28]
    return  odd, {r4-r7, pc}
end_function kb_field_fold
