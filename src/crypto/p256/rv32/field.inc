/* Shared by the field's kernels. A number is in a0-a7, the least significant limb first, and the
 * address for the result in t6. t0 is the carry, and t1-t3 are scratch. */
#include "base/kernel.inc"

/* Carries t0 through a list of limbs. */
.macro carry_through limbs:vararg
.irp limb, \limbs
    add     \limb, \limb, t0
    sltu    t0, \limb, t0
.endr
.endm

/* The same for a borrow. */
.macro borrow_through limbs:vararg
.irp limb, \limbs
    mv      t1, t0
    sltu    t0, \limb, t1
    sub     \limb, \limb, t1
.endr
.endm

/* Adds a term to a limb, and its carry to t0. */
.macro add_term limb, term
    add     \limb, \limb, \term
    sltu    t1, \limb, \term
    add     t0, t0, t1
.endm

.macro store_and_return
    .set offset, 0
.irp limb, a0, a1, a2, a3, a4, a5, a6, a7
    sw      \limb, offset(t6)
    .set offset, offset + 4
.endr
    ret
.endm
