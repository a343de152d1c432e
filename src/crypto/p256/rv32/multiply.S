/* Montgomery products modulo p, as field.h describes them: a0 is the result, a1 and a2 are the
 * operands. A plain product, and a reduction that only adds. Registers: field.inc. No branch
 * depends on a value.
 *
 * To the product t goes the multiple m p that clears its low half. As -1/p is 1 modulo 2^32, limb
 * m[k] is just column k of the sum, and that column is
 *     t[k] + m[k-3] + m[k-6] - m[k-7] + m[k-8].
 * To keep the carries positive, columns 7 to 15 add ~m[k-7] instead of subtracting. That is too
 * much by 2^512 - 2^224. */
#include "crypto/p256/rv32/field.inc"

.equ RESULT, 64
.equ FRAME, 80

.macro product kernel
    enter_frame 0, FRAME
    sw      a0, RESULT(sp)
    mv      a0, sp
    call    \kernel
.endm

/* Sums column k in `limb`, which holds m[k-8] from column 8 on. */
.macro column k, limb, complemented, terms:vararg
  .if \k < 8
    lw      \limb, 4 * \k(sp)
    carry_through \limb
  .else
    lw      t2, 4 * \k(sp)
    carry_through \limb
    add_term \limb, t2
  .endif
  .ifnb \complemented
    not     t2, \complemented
    add_term \limb, t2
  .endif
  .ifnb \terms
    .irp term, \terms
    add_term \limb, \term
    .endr
  .endif
.endm

function kb_p256_sqr
    product kb_sqr256
    tail    reduce
end_function kb_p256_sqr

function kb_p256_mul
    product kb_mul256
reduce:
    lw      a0, 0(sp)
    lw      a1, 4(sp)
    lw      a2, 8(sp)
    mv      t0, a0
    column  3, a3
    column  4, a4, , a1
    column  5, a5, , a2
    column  6, a6, , a3, a0
    addi    t0, t0, 1
    column  7, a7, a0, a4, a1
    column  8, a0, a1, a5, a2
    column  9, a1, a2, a6, a3
    column  10, a2, a3, a7, a4
    column  11, a3, a4, a5
    column  12, a4, a5, a6
    column  13, a5, a6, a7
    column  14, a6, a7
    column  15, a7, zero
    addi    t0, t0, -1

    lw      t6, RESULT(sp)
    call    kb_p256_correct_and_store
    leave_frame 0, FRAME
end_function kb_p256_mul
