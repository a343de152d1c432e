/* Rows of four long multiplies. UMLAL costs as much as UMULL and two additions and loses the carry,
 * so products that lie two words apart go into the sum through one carry chain instead.
 *
 * r3-r6 four limbs of one factor   r12 a limb of the other   r1, lr scratch */

/* high:low += x * y, and the carry flag if `add` is adcs. */
.macro add_product add, low, high, x, y
    umull r1, lr, \x, \y
    \add \low, \low, r1
    adcs \high, \high, lr
.endm

/* The same where `high` is a new word of the sum. */
.macro add_top_product low, high, x, y
    umull r1, \high, \x, \y
    adcs \low, \low, r1
    adc \high, \high, #0
.endm

/* (w0, w1, w2, w3, top) = (w0, w1, w2, w3) + r3-r6 * r12. With first=adcs, the carry flag is added
 * to w1. */
.macro row w0, w1, w2, w3, top, first=adds
    add_product \first, \w1, \w2, r4, r12
    add_top_product \w3, \top, r6, r12
    add_product adds, \w0, \w1, r3, r12
    add_product adcs, \w2, \w3, r5, r12
    adc \top, \top, #0
.endm
