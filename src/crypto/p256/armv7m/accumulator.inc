/* On Armv7-M the kernels form an accumulator machine, so that a result need not pass through
 * memory on its way to the next operation.
 *
 *   r0-r7        the accumulator, in and out, below p
 *   r12          the address of the operand, if there is one
 *   r8-r12, lr   destroyed
 *
 * The operations are kb_p256_acc_{mul,sqr,add,sub,sub_from,half}. */
#include "base/kernel.inc"

/* The C function name(result, a[, b]) around an operation. */
.macro c_function name, operation
function \name
    push    {lr}
    push    {r0, r4-r11}
    mov     r12, r2
    ldm     r1, {r0-r7}
    bl      \operation
    pop     {r12}
    stm     r12, {r0-r7}
    return  odd, {r4-r11, pc}
end_function \name
.endm

/* Accumulator = w0..w7 + (p & mask), where the mask is 0 or -1. Leaves the carry in the flag. */
.macro add_p_if mask, w0=r0, w1=r1, w2=r2, w3=r3, w4=r4, w5=r5, w6=r6, w7=r7
    adds    r0, \w0, \mask
    adcs    r1, \w1, \mask
    adcs    r2, \w2, \mask
    adcs    r3, \w3, #0
    adcs    r4, \w4, #0
    adcs    r5, \w5, #0
    adcs    r6, \w6, \mask, lsr #31
    adcs    r7, \w7, \mask
.endm
