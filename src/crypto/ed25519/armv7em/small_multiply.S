/* kb_ed25519_small_multiply(r0 = product, r1 = a, r2 = b): four calls of one 128 x 128-bit product,
 * in half the flash of kb_field_multiply. */
#include "base/kernel.inc"

.macro clear registers:vararg
    .irp register, \registers
    movs    \register, #0
    .endr
.endm

/* (r11..r8, r7..r4) = r3..r0 times the four words at r12, + r11..r8 + r7..r4. Advances r12.
 * The first entry takes r11..r8 as 0. */
local_function kb_ed25519_small_block
    clear   r8, r9, r10, r11
    .type   kb_ed25519_small_add_block, %function
kb_ed25519_small_add_block:
    push    {lr}
    .irp word, r4, r5, r6, r7
    ldr     lr, [r12], #4
    umaal   \word, r8, r0, lr
    umaal   r8, r9, r1, lr
    umaal   r9, r10, r2, lr
    umaal   r10, r11, r3, lr
    .endr
    return_using lr, even, {pc}
end_function kb_ed25519_small_block

function kb_ed25519_small_multiply
    push    {r0, r1, r4-r11, lr}
    mov     r12, r2
    ldm     r1, {r0-r3}
    clear   r4, r5, r6, r7
    bl      kb_ed25519_small_block
    push    {r7}
    push    {r4-r6}             /* words 0 to 3 */
    clear   r4, r5, r6, r7
    bl      kb_ed25519_small_add_block
    push    {r11}
    push    {r8-r10}            /* a part of words 8 to 11 */

    ldr     r0, [sp, #36]
    adds    r0, #16
    ldm     r0, {r0-r3}
    sub     r12, r12, #32
    bl      kb_ed25519_small_block
    push    {r7}
    push    {r4-r6}             /* words 4 to 7 */
    add     r4, sp, #16
    ldm     r4, {r4-r7}
    bl      kb_ed25519_small_add_block

    add     r0, sp, #32         /* the low half + 38 times the high one */
    ldm     r0, {r0-r3}
    mov     r12, #38
    mov     lr, #0
    umaal   r0, lr, r4, r12
    umaal   r1, lr, r5, r12
    umaal   r2, lr, r6, r12
    umaal   r3, lr, r7, r12
    pop     {r4}
    pop     {r5-r7}
    umaal   r4, lr, r8, r12
    umaal   r5, lr, r9, r12
    umaal   r6, lr, r10, r12
    umaal   r7, lr, r11, r12
    ldr     r8, [sp, #32]
    stm     r8, {r0-r7}
    mov     r0, lr
    shrink  40
    return  odd, {r4-r11, pc}
end_function kb_ed25519_small_multiply
