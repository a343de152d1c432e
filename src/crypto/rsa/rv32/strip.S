/* kb_rsa_strip(a0 sum, a1 block[4], a2 stream, a3 count).
 *
 * t0-t3 the block   t4-t6, a6 the sum's window   a3 a limb of the stream   a4 the word that leaves
 * a5 scratch   a7 the end of the stream */
#include "base/kernel.inc"
#include "crypto/bignum/rv32/rows.inc"

/* (low, high) = limb * a3 + low + high */
.macro accumulate low, high, limb
    mul a5, \limb, a3
    add \low, \low, a5
    sltu a5, \low, a5
    add \low, \low, \high
    sltu \high, \low, \high
    add \high, \high, a5
    mulhu a5, \limb, a3
    add \high, \high, a5
.endm

function kb_rsa_strip
    slli a7, a3, 2
    add a7, a7, a2
    transfer lw, a1, 0, t0, t1, t2, t3
    .irp word, t4, t5, t6, a6
        li \word, 0
    .endr
1:  .irp at, 0, 4, 8, 12
        lw a3, \at(a2)
        lw a4, \at(a0)
        accumulate a4, t4, t0
        sw a4, \at(a0)
        accumulate t4, t5, t1
        accumulate t5, t6, t2
        accumulate t6, a6, t3
    .endr
    addi a0, a0, 16
    addi a2, a2, 16
    bne a2, a7, 1b
    transfer sw, a1, 0, t4, t5, t6, a6
    ret
end_function kb_rsa_strip
