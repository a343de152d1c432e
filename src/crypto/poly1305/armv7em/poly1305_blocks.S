/* void kb_poly1305_blocks(struct kb_poly1305_state *, const uint8_t *blocks, size_t count, top)
 *
 * count >= 1; top is 0 or 1; blocks may have any alignment; sum[4] <= 5 before and after.
 *
 * Each word of the sum h multiplies a row of r into a total t, which starts as the block. A word
 * of r that passes 2^128 wraps as r + r / 4, since it is a multiple of 4 and 2^130 = 5. That is
 * done in place, so r[1] to r[3] are loaded again for each block.
 *
 * r0-r3, r4-r7  in turn h[0..3] and t[0..3]; spent words of h hold carries
 * r8-r11        r
 * r12           t[4], below 9 * 2^28; h[4] waits in the frame
 * lr            the message
 * carry flag    `top` */
#include "base/kernel.inc"

    .set R1, 0 /* the frame: r[1..3], h[4], and the arguments */
    .set H4, 12
    .set STATE, 16
    .set END, 20

.macro wrap r
    add \r, \r, \r, lsr #2
.endm

/* Flags stay as they are. */
.macro block h0, h1, h2, h3, t0, t1, t2, t3
    ldr r9, [sp, #R1]
    ldr r10, [sp, #R1 + 4]
    ldr r11, [sp, #R1 + 8]
    ldr \t1, [lr, #4]
    ldr \t2, [lr, #8]
    ldr \t3, [lr, #12]
    umull \t0, r12, \h0, r8
    umaal \t1, r12, \h0, r9
    umaal \t2, r12, \h0, r10
    umaal \t3, r12, \h0, r11

    ldr \h0, [lr], #16
    wrap r11
    umaal \t0, \h0, \h1, r11
    umaal \t1, \h0, \h1, r8
    umaal \t2, \h0, \h1, r9
    umaal \t3, \h0, \h1, r10
    add r12, \h0

    wrap r10
    umull \h0, \h1, \h2, r10 /* the next row adds the low word */
    umaal \t1, \h1, \h2, r11
    umaal \t2, \h1, \h2, r8
    umaal \t3, \h1, \h2, r9
    add r12, \h1

    wrap r9
    umaal \t0, \h0, \h3, r9
    umaal \t1, \h0, \h3, r10
    umaal \t2, \h0, \h3, r11
    umaal \t3, \h0, \h3, r8

    /* The row of h[4] starts at its top, so that 5 * (t[4] / 4) can join it at the bottom. */
    ldr \h3, [sp, #H4]
    umaal r12, \h0, \h3, r8
    lsr \h0, r12, #2
    mov \h1, #4
    umaal \t0, \h0, \h0, \h1
    umaal \t1, \h0, \h3, r9
    umaal \t2, \h0, \h3, r10
    umaal \t3, \h0, \h3, r11
    and r12, #3
    adc r12, \h0
    str r12, [sp, #H4]
.endm

function kb_poly1305_blocks
    push {r4-r11, lr}
    mov lr, r1
    add r1, r1, r2, lsl #4
    push {r1}
    push {r0}
    ldr r12, [r0, #16]
    add r1, r0, #20
    ldm r1, {r8-r11}
    push {r12}
    push {r9-r11}
    ldm r0, {r4-r7}
    lsrs r3, #1 /* carry = top */
    mov r12, r2
    ldm r0, {r0-r3}
    tst r12, #1 /* an odd count enters the loop half way */
    bne 2f
1:  block r0, r1, r2, r3, r4, r5, r6, r7
2:  block r4, r5, r6, r7, r0, r1, r2, r3
    ldr r4, [sp, #END]
    teq r4, lr
    bne 1b

    ldr r4, [sp, #STATE]
    stm r4, {r0-r3, r12}
    mov r0, #0 /* no secret stays in the frame */
    strd r0, r0, [sp]
    strd r0, r0, [sp, #8]
    shrink END + 4
    return odd, {r4-r11, pc}
end_function kb_poly1305_blocks
