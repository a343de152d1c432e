/* kb_mul256(r0 product[16], r1 a[8], r2 b[8]) for any values, in constant time: each half of a
 * stays in r4-r7 while b passes by in r12 and lr. r8-r11 are the sum's window, which r3 and r1
 * leave. */
#include "base/kernel.inc"
#include "crypto/bignum/armv7em/rows.inc"

.macro step at, low, factor
    row \low, \factor, r8, r4, r9, r5, r10, r6, r11, r7
    str \low, [r0, #4 * (\at)]
.endm

.macro clear_window
    movs r3, #0
    umull r8, r9, r3, r3
    umull r10, r11, r3, r3
.endm

function kb_mul256
    push {r4-r11, lr}
    ldm r1!, {r4-r7}
    clear_window
    .irp j, 0, 2, 4, 6
        ldrd r12, lr, [r2, #4 * \j]
        .if \j
            movs r3, #0
        .endif
        step \j, r3, r12
        movs r3, #0
        step \j + 1, r3, lr
    .endr
    strd r8, r9, [r0, #32]
    strd r10, r11, [r0, #40]

    ldm r1, {r4-r7}
    clear_window
    .irp j, 0, 2, 4, 6
        ldr r12, [r2, #4 * \j]
        ldr lr, [r2, #4 * \j + 4]
        ldr r3, [r0, #4 * \j + 16]
        ldr r1, [r0, #4 * \j + 20]
        step \j + 4, r3, r12
        step \j + 5, r1, lr
    .endr
    adds r0, #48
    stm r0, {r8-r11}
    return odd, {r4-r11, pc}
end_function kb_mul256
