/* kb_rsa_strip(r0 sum, r1 block, r2 stream, r3 count), as products.h states it.
 *
 * r4-r7 the block   r8-r11 the sum's window   r1, r3 two limbs of the sum   r12, lr of the stream */
#include "base/kernel.inc"
#include "crypto/bignum/armv7em/rows.inc"

.macro two_rows
    ldr r1, [r0]
    ldr r3, [r0, #4]
    ldr r12, [r2], #4
    ldr lr, [r2], #4
    row r1, r12, r8, r4, r9, r5, r10, r6, r11, r7
    row r3, lr, r8, r4, r9, r5, r10, r6, r11, r7
    str r1, [r0], #4
    str r3, [r0], #4
.endm

function kb_rsa_strip
    add r3, r2, r3, lsl #2
    push {r1, r3-r11, lr}
    ldm r1, {r4-r7}
    movs r1, #0
    umull r8, r9, r1, r1
    umull r10, r11, r1, r1
1:  two_rows
    two_rows
    ldr r1, [sp, #4]
    cmp r2, r1
    bne 1b
    pop {r1}
    pop {r3}
    stm r1, {r8-r11}
    return odd, {r4-r11, pc}
end_function kb_rsa_strip
