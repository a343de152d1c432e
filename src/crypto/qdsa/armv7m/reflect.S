/* kb_f127_reflect() for Armv7-M, in constant time. Inputs are at most p, outputs at most 2p.
 *
 *   r0, r1   the group, and how many are left
 *   r2-r5    its sum, then half of that with bit 127 set, whose complement is p less the half
 *   r6-r12, lr   two elements
 */
#include "base/kernel.inc"
#include "crypto/qdsa/armv7m/fold.inc"

/* Subtracting r2-r5 with a borrow adds their complement. An element and p add up to less than
 * 2^128, so the borrow is there again for the next element. */
.macro chain first, next, a0, a1, a2, a3, b0, b1, b2, b3
    \first \a0, \b0
    \next \a1, \b1
    \next \a2, \b2
    \next \a3, \b3
.endm

/* void kb_f127_reflect(struct kb_f127 *x, unsigned count) */
function kb_f127_reflect
    push {r4-r11, lr}
1:  ldm r0!, {r2-r12, lr}
    chain adds, adcs, r2, r3, r4, r5, r6, r7, r8, r9
    ldm r0, {r6-r9}
    chain adds, adcs, r10, r11, r12, lr, r6, r7, r8, r9
    chain adds, adcs, r2, r3, r4, r5, r10, r11, r12, lr
    mov r10, #0
    adc r10, #0
    fold r2, r3, r4, r5, r10

    orr r10, r2, #2             /* halving rotates the 127 bits */
    lsrs r5, #1
    rrxs r4, r4
    rrxs r3, r3
    rrx r2, r2
    adds r5, r5, r10, lsl #30   /* and clears the carry */

    chain sbcs, sbcs, r6, r7, r8, r9, r2, r3, r4, r5
    stm r0, {r6-r9}
    ldmdb r0, {r6-r12, lr}
    chain sbcs, sbcs, r6, r7, r8, r9, r2, r3, r4, r5
    chain sbcs, sbcs, r10, r11, r12, lr, r2, r3, r4, r5
    stmdb r0!, {r6-r12, lr}
    ldmdb r0, {r6-r9}
    chain sbcs, sbcs, r6, r7, r8, r9, r2, r3, r4, r5
    stmdb r0, {r6-r9}
    adds r0, #48
    subs r1, #1
    bne 1b
    return odd, {r4-r11, pc}
end_function kb_f127_reflect
