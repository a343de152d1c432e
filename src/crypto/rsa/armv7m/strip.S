/* kb_rsa_strip(r0 sum, r1 block[4], r2 stream, r3 count). r7-r10 are the sum's window and r11 its
 * new top word; bignum's rows.inc lists the other registers. */
#include "base/kernel.inc"
#include "crypto/bignum/armv7m/rows.inc"

/* One limb of the stream. The second carry chain also moves the window down a register. */
.macro step
    ldr r12, [r2], #4
    ldr r1, [r0]
    adds r7, r1
    add_product adcs, r8, r9, r4, r12
    add_top_product r10, r11, r6, r12
    umull r1, lr, r3, r12
    adds r1, r7
    str r1, [r0], #4
    adcs r7, r8, lr
    umull r1, lr, r5, r12
    adcs r8, r9, r1
    adcs r9, r10, lr
    adc r10, r11, #0
.endm

function kb_rsa_strip
    add r3, r2, r3, lsl #2
    push {r1, r3-r11, lr}
    ldm r1, {r3-r6}
    movs r7, #0
    .irp word, r8, r9, r10
        mov \word, r7
    .endr
1:  .rept 4
        step
    .endr
    ldr r1, [sp, #4]
    cmp r2, r1
    bne 1b
    pop {r1}
    pop {r3}
    stm r1, {r7-r10}
    return odd, {r4-r11, pc}
end_function kb_rsa_strip
