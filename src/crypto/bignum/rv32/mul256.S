/* kb_mul256(a0 product[16], a1 a[8], a2 b[8]) for any values, without a branch: a stays in t0-t6
 * and a1 while b passes by. s0-s5, a6 and a7 are the sum's window; rows.inc lists the rest. */
#include "base/kernel.inc"
#include "crypto/bignum/rv32/rows.inc"

/* The first row: (word, next) = word + limb * a3. */
.macro start_product word, next, limb
    mul a5, \limb, a3
    mulhu \next, \limb, a3
    add \word, \word, a5
    sltu a5, \word, a5
    add \next, \next, a5
.endm

/* Row j and those after it. The register of the word that is stored takes the new top word. */
.macro rows j, w0, w1, w2, w3, w4, w5, w6, w7
    .if \j < 8
        lw a3, 4 * \j(a2)
        first_product \w0, t0
        sw \w0, 4 * \j(a0)
        next_products \w0, \w1, t1, \w2, t2, \w3, t3, \w4, t4, \w5, t5, \w6, t6, \w7, a1
        rows (\j + 1), \w1, \w2, \w3, \w4, \w5, \w6, \w7, \w0
    .else
        transfer sw, a0, 32, \w0, \w1, \w2, \w3, \w4, \w5, \w6, \w7
    .endif
.endm

function kb_mul256
    addi sp, sp, -32
    transfer sw, sp, 0, s0, s1, s2, s3, s4, s5
    transfer lw, a1, 0, t0, t1, t2, t3, t4, t5, t6, a1
    lw a3, 0(a2)
    mul a5, t0, a3
    mulhu s0, t0, a3
    sw a5, 0(a0)
    start_product s0, s1, t1
    start_product s1, s2, t2
    start_product s2, s3, t3
    start_product s3, s4, t4
    start_product s4, s5, t5
    start_product s5, a6, t6
    start_product a6, a7, a1
    rows 1, s0, s1, s2, s3, s4, s5, a6, a7
    transfer lw, sp, 0, s0, s1, s2, s3, s4, s5
    addi sp, sp, 32
    ret
end_function kb_mul256
