/* kb_sqr256(r0 product[16], r1 a[8]) for any value, in constant time. Row i is a[i] times itself
 * and twice the limbs below it. Those are doubled in place, through the carry flag; the bit that
 * leaves a[i - 1] adds a[i] once more, at the word where its square lands.
 *
 * r2-r5, r6-r9 the halves of a   r10-r12, lr the sum's window   r1 the word that leaves it */
#include "base/kernel.inc"
#include "crypto/bignum/armv7em/rows.inc"

/* Gets the next row ready: its new word, and the limb before it doubled. */
.macro advance word, limb, before, add=adcs
    and \word, \limb, \before, asr #31
    \add \before, \before
.endm

.macro step at, low, arguments:vararg
    .ifc \low, r1
        mov r1, #0
    .endif
    row \low, \arguments
    str \low, [r0, #4 * \at]
.endm

function kb_sqr256
    push {r4-r11, lr}
    ldm r1, {r2-r9}
    umull r1, r10, r2, r2
    str r1, [r0]
    advance r11, r3, r2, adds
    step 1, r1, r3, r10, r2, r11, r3
    advance r12, r4, r3
    step 2, r1, r4, r10, r2, r11, r3, r12, r4
    advance lr, r5, r4
    step 3, r1, r5, r10, r2, r11, r3, r12, r4, lr, r5
    adcs r5, r5
    .irp i, 6, 7, 8, 9
        step (\i - 2), r1, r\i, r10, r2, r11, r3, r12, r4, lr, r5
    .endr

    sbc r2, r2, r2                  /* the upper half by itself, with r2-r5 as the window */
    bic r2, r6, r2
    step 8, r10, r6, r2, r6
    advance r3, r7, r6
    step 9, r11, r7, r2, r6, r3, r7
    advance r4, r8, r7
    step 10, r12, r8, r2, r6, r3, r7, r4, r8
    advance r5, r9, r8
    step 11, lr, r9, r2, r6, r3, r7, r4, r8, r5, r9
    adds r0, #48
    stm r0!, {r2-r5}
    return odd, {r4-r11, pc}
end_function kb_sqr256
