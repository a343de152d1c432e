/* kb_f127_reflect() for Armv6-M, in constant time. Inputs are at most p, outputs at most 2p.
 *
 *   r0, r1   where to read and to write
 *   r2, r3   half an element
 *   r4-r7    the group's sum, then half of that with bit 127 set, whose complement is p less the half
 *   r12      the end of the last group */
#include "base/kernel.inc"
#include "crypto/qdsa/armv6m/fold.inc"

.macro add_element
    ldm r0!, {r2, r3}
    adds r4, r2
    adcs r5, r3
    ldm r0!, {r2, r3}
    adcs r6, r2
    adcs r7, r3
.endm

.macro shift_down word, above
    lsrs \word, #1
    lsls r3, \above, #31
    orrs \word, r3
.endm

.macro subtract_half low, high
    ldm r0!, {r2, r3}
    sbcs r2, \low
    sbcs r3, \high
    stm r1!, {r2, r3}
.endm

/* void kb_f127_reflect(struct kb_f127 *x, unsigned count) */
function kb_f127_reflect
    push {r4-r7, lr}
    lsls r1, #6
    adds r1, r0
    mov r12, r1
1:  ldm r0!, {r4-r7}
    add_element                 /* two elements cannot carry */
    add_element
    movs r1, #0
    adcs r1, r1
    add_element
    movs r2, #0
    adcs r1, r2
    fold r4, r5, r6, r7, r1
    fold_again r4, r7, r1

    movs r2, #2                 /* halving rotates the 127 bits */
    orrs r2, r4
    lsls r2, #30
    shift_down r4, r5
    shift_down r5, r6
    shift_down r6, r7
    lsrs r7, #1
    subs r0, #64
    movs r1, r0
    adds r7, r2                 /* and clears the carry */

    /* Subtracting with a borrow adds the complement. An element and p add up to less than 2^128,
     * so the borrow is there again for the next element. */
    .rept 4
        subtract_half r4, r5
        subtract_half r6, r7
    .endr
    cmp r0, r12
    bne 1b
    return odd, {r4-r7, pc}
end_function kb_f127_reflect
