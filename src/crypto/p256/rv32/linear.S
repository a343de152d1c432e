/* Sums, differences and halves modulo p, as field.h describes them: a0 is the result, a1 and a2 are
 * the operands. Registers: field.inc. No branch depends on a value. */
#include "crypto/p256/rv32/field.inc"

/* Runs `first`, then `next`, on each limb of one operand, with that of the other in t2. */
.macro with_operands first, next
    mv      t6, a0
    mv      t5, a2
    mv      a7, a1
    lw      a0, (a7)
    lw      t2, (t5)
    \first  a0
    .set offset, 4
.irp limb, a1, a2, a3, a4, a5, a6, a7
    lw      \limb, offset(a7)
    lw      t2, offset(t5)
    \next   \limb
    .set offset, offset + 4
.endr
.endm

.macro add_first limb
    add     \limb, \limb, t2
    sltu    t0, \limb, t2
.endm

.macro add_next limb
    carry_through \limb
    add_term \limb, t2
.endm

.macro sub_first limb
    sltu    t0, \limb, t2
    sub     \limb, \limb, t2
.endm

.macro sub_next limb
    sltu    t1, \limb, t2
    sub     t2, \limb, t2
    sub     \limb, t2, t0
    sltu    t0, t2, t0
    add     t0, t0, t1
.endm

function kb_p256_add
    with_operands add_first, add_next

/* Stores t0 2^256 + a0..a7, which is below 2p, less p if it is not below that. */
    .global kb_p256_correct_and_store
kb_p256_correct_and_store:
    and     t1, a0, a1              /* whether adding 2^256 - p would carry... */
    and     t1, t1, a2
    sltiu   t1, t1, -1
    xori    t1, t1, 1               /* ...into limb 3 */
    or      t1, t1, a3
    or      t1, t1, a4
    or      t1, t1, a5
    seqz    t1, t1
    sltu    t1, t1, a6              /* ...into limb 7 */
    add     t2, a7, t1
    sltu    t1, t2, t1
    or      t3, t0, t1

    mv      t0, t3                  /* add t3 (1 - 2^96 - 2^192 + 2^224) */
    carry_through a0, a1, a2
    sub     t0, t3, t0
    borrow_through a3, a4, a5
    add     t0, t0, t3
    borrow_through a6
    sub     t0, t3, t0
    add     a7, a7, t0
    store_and_return
end_function kb_p256_add

function kb_p256_sub
    with_operands sub_first, sub_next
    mv      t3, t0                  /* add t3 (-1 + 2^96 + 2^192 - 2^224) */
    borrow_through a0, a1, a2
    sub     t0, t3, t0
    carry_through a3, a4, a5
    add     t0, t0, t3
    carry_through a6
    sub     t0, t0, t3
    add     a7, a7, t0
    store_and_return
end_function kb_p256_sub

/* Loads the limbs after the first of a list, and shifts all right by one bit. */
.macro load_shifted offset, low, high, rest:vararg
    srli    \low, \low, 1
  .ifnb \high
    lw      \high, \offset(a7)
    slli    t1, \high, 31
    or      \low, \low, t1
    load_shifted (\offset + 4), \high, \rest
  .endif
.endm

/* a >> 1, plus (p + 1) / 2 = 2^95 + 2^191 + 2^223 + (2^31 - 1) 2^224 if a is odd. */
function kb_p256_half
    mv      t6, a0
    mv      a7, a1
    lw      a0, (a7)
    slli    t3, a0, 31
    load_shifted 4, a0, a1, a2, a3, a4, a5, a6, a7
    mv      t0, t3
    carry_through a2, a3, a4
    add     t0, t0, t3
    carry_through a5
    add     t0, t0, t3
    carry_through a6
    srai    t3, t3, 31
    srli    t3, t3, 1
    add     t0, t0, t3
    add     a7, a7, t0
    store_and_return
end_function kb_p256_half
