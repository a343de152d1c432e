/* kb_sqr256(a0 product[16], a1 a[8]) for any value, without a branch. Row i is a[i] times itself
 * and twice the limbs below it; the bit that doubling pushes out of a[i - 1] adds a[i] once more,
 * at the word where its square lands.
 *
 * t0-t6 the limbs of 2a   a2 minus that bit   s0-s4, a6, a7, a1 the sum's window
 * rows.inc lists the other registers. */
#include "base/kernel.inc"
#include "crypto/bignum/rv32/rows.inc"

/* Row i. `doubled` takes limb i - 1 of 2a. w0 is stored and becomes the top word, and `square` is
 * the word below that; `middle` pairs the words between with their limbs. */
.macro row i, doubled, w0, square, middle:vararg
    slli \doubled, a3, 1
    .if \i > 1
        sub \doubled, \doubled, a2
    .endif
    srai a2, a3, 31
    lw a3, 4 * \i(a1)
    and \square, a2, a3
    first_product \w0, t0
    sw \w0, 4 * \i(a0)
    .ifb \middle
        next_products \w0, \square, a3
    .else
        next_products \w0, \middle, \square, a3
    .endif
.endm

function kb_sqr256
    addi sp, sp, -32
    transfer sw, sp, 0, s0, s1, s2, s3, s4
    lw a3, 0(a1)
    mul a5, a3, a3
    mulhu s0, a3, a3
    sw a5, 0(a0)
    row 1, t0, s0, s1
    row 2, t1, s1, s2, s0, t1
    row 3, t2, s0, s3, s2, t1, s1, t2
    row 4, t3, s2, s4, s1, t1, s3, t2, s0, t3
    row 5, t4, s1, a6, s3, t1, s0, t2, s4, t3, s2, t4
    row 6, t5, s3, a7, s0, t1, s4, t2, s2, t3, a6, t4, s1, t5
    row 7, t6, s0, a1, s4, t1, s2, t2, a6, t3, s1, t4, a7, t5, s3, t6
    transfer sw, a0, 32, s4, s2, a6, s1, a7, s3, a1, s0
    transfer lw, sp, 0, s0, s1, s2, s3, s4
    addi sp, sp, 32
    ret
end_function kb_sqr256
