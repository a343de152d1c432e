/* kb_mldsa_accumulate (r0 w, r1 v, r2 candidates, r3 groups), with the ranges of poly.h, from
 * products of 32 bits.
 *
 * r0 w, r1 v, r2 the candidates, r3-r6 scratch, r7 q, r8-r11 four candidates, r12 1 / q, lr the
 * groups left. */
#include "base/kernel.inc"

#define Q         8380417
#define Q_INVERSE 58728449

/* Keeps the top 23 bits of r6 as a candidate, or stops. */
.macro keep candidate
    lsrs r6, #9
    cmp r6, r7
    bhs 2b
    mov \candidate, r6
.endm

/* w += (a v - m q) / 2^32, where m makes that an integer. Sixteen times it is worked out from
 * shifted parts, whose truncations add up to between -4 and 3. */
.macro add_product a
    ldm r1!, {r3}
    mov r4, \a
    lsrs r5, r4, #17
    muls r5, r3
    asrs r5, #11 /* the top 6 bits of a, times v */
    lsls r6, r4, #15
    lsrs r6, #16
    muls r4, r3
    asrs r3, #10
    muls r3, r6
    asrs r3, #17 /* its next 16, times the top 16 of v */
    adds r3, r5
    mov r5, r12
    muls r4, r5 /* m */
    asrs r5, r4, #5 /* q / 2^28 = 2^-5 - 2^-15 + 2^-28 */
    subs r3, r5
    asrs r5, r4, #15
    adds r3, r5
    asrs r5, r4, #28
    subs r3, r5
    adds r3, #8
    asrs r3, #4
    ldr r4, [r0]
    adds r3, r4
    stm r0!, {r3}
.endm

function kb_mldsa_accumulate
    push {r4-r7, lr}
    mov r4, r8
    mov r5, r9
    mov r6, r10
    mov r7, r11
    push {r7}
    push {r4-r6}
    mov lr, r3
    ldr r7, =Q_INVERSE
    mov r12, r7
    ldr r7, =Q
    b 1f

    /* The way out stands here, within reach of the conditional branches. */
2:  mov r0, lr
    pop {r4}
    pop {r5-r7}
    mov r8, r4
    mov r9, r5
    mov r10, r6
    mov r11, r7
    return odd, {r4-r7, pc}

1:  ldm r2!, {r3-r5}
    lsls r6, r3, #9
    keep r8
    lsrs r3, #15
    lsls r6, r4, #17
    orrs r6, r3
    keep r9
    lsrs r4, #7
    lsls r6, r5, #25
    orrs r6, r4
    keep r10
    lsls r6, r5, #1
    keep r11
.irp a, r8, r9, r10, r11
    add_product \a
.endr
    mov r3, lr
    subs r3, #1
    mov lr, r3
    beq 3f
    b 1b
3:  b 2b
    .ltorg
end_function kb_mldsa_accumulate
