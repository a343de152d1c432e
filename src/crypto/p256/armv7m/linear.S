/* Sums, differences and halves modulo p. Registers and ranges: accumulator.inc. No branches. */
#include "crypto/p256/armv7m/accumulator.inc"

/* Applies a macro of two registers to each limb of the accumulator and of the operand. */
.macro with_operand first, next
    ldm     r12!, {r8-r11}
    \first  r0, r8
    \next   r1, r9
    \next   r2, r10
    \next   r3, r11
    ldm     r12, {r8-r11}
    \next   r4, r8
    \next   r5, r9
    \next   r6, r10
    \next   r7, r11
.endm

.macro reverse_sbcs limb, operand
    sbcs    \limb, \operand, \limb
.endm

function kb_p256_acc_add
    with_operand adds, adcs
    sbc     r8, r8, r8              /* the carry, less 1 */
    subs    r0, r0, #-1             /* subtract p */
    sbcs    r1, r1, #-1
    sbcs    r2, r2, #-1
    sbcs    r3, r3, #0
    sbcs    r4, r4, #0
    sbcs    r5, r5, #0
    sbcs    r6, r6, #1
    sbcs    r7, r7, #-1
    adc     r8, r8, #0
    add_p_if r8
    bx      lr
end_function kb_p256_acc_add

function kb_p256_acc_sub
    with_operand subs, sbcs
    sbc     r8, r8, r8
    add_p_if r8
    bx      lr
end_function kb_p256_acc_sub

/* Accumulator = operand - accumulator. */
function kb_p256_acc_sub_from
    with_operand rsbs, reverse_sbcs
    sbc     r8, r8, r8
    add_p_if r8
    bx      lr
end_function kb_p256_acc_sub_from

function kb_p256_acc_half
    sbfx    r8, r0, #0, #1
    add_p_if r8
.irp limb, r7, r6, r5, r4, r3, r2, r1, r0
    rrxs    \limb, \limb
.endr
    bx      lr
end_function kb_p256_acc_half

c_function kb_p256_add, kb_p256_acc_add
c_function kb_p256_sub, kb_p256_acc_sub
c_function kb_p256_half, kb_p256_acc_half
