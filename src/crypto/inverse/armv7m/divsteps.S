/* kb_divsteps(r0 = transition, r1 = delta, r2 = f, r3 = g), several steps at a time.
 *
 * A run of zeros in g is one shift. While delta <= 0 no swap can come for 1 - delta steps, so the
 * multiple of f that clears that many bits of g (6 at most) is added at once. A swap moves no data:
 * it goes on in a copy of the loop that has the registers' roles exchanged. */
#include "base/kernel.inc"

eta     .req r1  /* -delta */
pending .req r12 /* a bit for each step that is left */
count   .req lr
factor  .req r8

.macro steps name, f, u, v, g, q, r
.L\name\()_swapped:
    negs    eta, eta
    negs    \g, \g
    negs    \q, \q
    negs    \r, \r
.L\name\()_clear:
    mul     factor, \f, \f      /* f (f^2 - 2) = -1 / f modulo 64 */
    sub     factor, factor, #2
    mul     factor, factor, \f
    mul     factor, factor, \g
    mvn     count, #1
    lsl     count, count, eta
    bic     count, pending, count
    and     factor, factor, count
    and     factor, factor, #63
    mla     \g, factor, \f, \g
    mla     \q, factor, \u, \q
    mla     \r, factor, \v, \r
.L\name\()_shift:
    orn     count, \g, pending
    rbit    count, count
    clz     count, count
    lsr     \g, \g, count
    lsl     \u, \u, count
    lsl     \v, \v, count
    lsrs    pending, pending, count
    beq     .L\name\()_done
    subs    eta, eta, count
    bpl     .L\name\()_clear
.endm

.macro finish name, u, v, q, r
.L\name\()_done:
    strd    \u, \v, [r0]
    strd    \q, \r, [r0, #8]
    sub     r0, count, eta
    return  even, {r4-r8, pc}
.endm

function kb_divsteps
    push    {lr}
    push    {r4-r8}
    negs    eta, eta
    mvn     pending, #3 << 30
    movs    r4, #1
    movs    r5, #0
    movs    r6, #0
    movs    r7, #1
    b       .Lstraight_shift

    steps   straight, r2, r4, r5, r3, r6, r7
    steps   crossed, r3, r6, r7, r2, r4, r5
    b       .Lstraight_swapped
    finish  straight, r4, r5, r6, r7
    finish  crossed, r6, r7, r4, r5
end_function kb_divsteps
