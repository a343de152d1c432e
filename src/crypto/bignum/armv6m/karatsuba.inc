/* The top level of Karatsuba's method, shared by the 256-bit product and square. With B = 2^128,
 *     a * b = (1 + B) * (a0 * b0 + B * a1 * b1) - B * (a0 - a1) * (b0 - b1).
 * The three half-size products lie in the stack frame. */
#include "crypto/bignum/armv6m/frame.inc"

    .equ HIGH, 0     /* a1 * b1 */
    .equ LOW, 32     /* a0 * b0 */
    .equ MIDDLE, 64  /* |a0 - a1| * |b0 - b1| */
    .equ NEGATE, 96  /* all ones if MIDDLE is to be subtracted, else zero */
    .equ DISTANCE, 100 /* |b0 - b1| */
    .equ LOCALS, 116
    .equ ARG_PRODUCT, LOCALS
    .equ ARG_A, LOCALS + 4
    .equ ARG_B, LOCALS + 8

/* r0-r3 = |x0 - x1| for the eight limbs at r7; r4 = all ones if x0 < x1. Clobbers r5-r7. */
.macro distance_of_halves
    ldm r7!, {r0-r6}
    ldr r7, [r7]
    subs r0, r4
    sbcs r1, r5
    sbcs r2, r6
    sbcs r3, r7
    sbcs r4, r4
    .irp limb, r0, r1, r2, r3
        eors \limb, r4
    .endr
    subs r0, r4
    .irp limb, r1, r2, r3
        sbcs \limb, r4
    .endr
.endm

/* r0-r3 += r8-r11, starting with the instruction `first`. */
.macro add_shared first
    mov r4, r8
    \first r0, r4
    mov r4, r9
    adcs r1, r4
    mov r4, r10
    adcs r2, r4
    mov r4, r11
    adcs r3, r4
.endm

/* r0-r3 += four limbs of MIDDLE, or their complement, and the carry flag. */
.macro add_middle offset, signed
    .set at, MIDDLE + \offset
    .irp limb, r0, r1, r2, r3
        ldr r4, [sp, #at]
        .if \signed
            eors r4, r5
            adcs \limb, r4
        .else
            sbcs \limb, r4
        .endif
        .set at, at + 4
    .endr
.endm

/* Writes the product, given the upper half of HIGH in r0-r3. Unless `signed`, MIDDLE is always
 * subtracted. Two carry chains run side by side, and rest in bit 0 of r6 and of r12. */
.macro recombine signed
    add r4, sp, #LOW + 16
    ldm r4, {r4-r7}
    mov r12, r0
    .set at, HIGH
    .irp limb, r4, r5, r6, r7
        ldr r0, [sp, #at]
        .if at == HIGH
            adds \limb, r0
        .else
            adcs \limb, r0
        .endif
        .set at, at + 4
    .endr
    mov r8, r4                      /* the quarter that both middle quarters share */
    mov r9, r5
    mov r10, r6
    mov r11, r7
    mov r0, r12
    movs r6, #0
    .irp limb, r0, r1, r2, r3
        adcs \limb, r6
    .endr
    push {r3}
    push {r0-r2}                    /* the top quarter, but for the last carries */
    add r0, sp, #16 + LOW
    ldm r0, {r0-r3}
    ldr r7, [sp, #16 + ARG_PRODUCT]
    stm r7!, {r0-r3}

    add_shared adds
    adcs r6, r6
    .if \signed
        ldr r5, [sp, #16 + NEGATE]
        lsrs r4, r5, #1
    .else
        cmp r0, r0
    .endif
    add_middle 16, \signed
    stm r7!, {r0-r3}
    adcs r4, r4
    mov r12, r4

    load_quarter 0
    lsrs r6, #1
    add_shared adcs
    adcs r6, r6
    mov r4, r12
    lsrs r4, #1
    add_middle 32, \signed
    stm r7!, {r0-r3}

    .if \signed                     /* r6 = what is carried into the top quarter: -1 to 2 */
        adcs r6, r5
    .else
        movs r5, #0
        sbcs r6, r5
    .endif
    asrs r5, r6, #31
    pop {r0}
    pop {r1-r3}
    adds r0, r6
    .irp limb, r1, r2, r3
        adcs \limb, r5
    .endr
    stm r7!, {r0-r3}
.endm
