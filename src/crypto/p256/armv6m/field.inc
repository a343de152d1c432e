/* The last step of a sum, a difference or a product, which has left a number in [-p, p). */
#include "base/kernel.inc"

/* Adds p if the number is negative, and stores it. Destroys r1-r7 and r12.
 *   r0      -1 if it is negative, else 0
 *   r1      the result, which already holds limbs 0 to 3
 *   r4-r7   limbs 4 to 7
 * MOVS leaves the carry flag alone, here and in the other kernels. */
.macro correct_and_store
    lsrs    r2, r0, #31
    mov     r12, r2
    ldr     r2, [r1]
    ldr     r3, [r1, #4]
    adds    r2, r0
    adcs    r3, r0
    stm     r1!, {r2, r3}
    ldr     r2, [r1]
    adcs    r2, r0
    stm     r1!, {r2}
    ldr     r3, [r1]
    movs    r2, #0
    adcs    r3, r2
    adcs    r4, r2
    adcs    r5, r2
    mov     r2, r12
    adcs    r6, r2
    adcs    r7, r0
    stm     r1!, {r3-r7}
.endm
