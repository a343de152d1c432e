/* void kb_sha512_buffer(struct kb_sha512_state *), in the least flash.
 *
 * The frame is a free word and a copy of block and chain: w[i + 15] down to w[i], then a to h. A
 * round puts w[i + 16] into the free word, the new a over w[i] and the new e over d, and moves
 * everything up by one word.
 *
 * r0, r1  the sum      r2-r7  scratch      r12  4 * round */
#include "base/kernel.inc"

    .set W, 8 * 16 /* w[i + n] is at W - 8 * n */
    .set A, W + 8
    .set D, A + 8 * 3
    .set E, A + 8 * 4
    .set H, A + 8 * 7
    .set STATE, H + 8

.macro load low, high, offset
    ldr \low, [sp, #\offset]
    ldr \high, [sp, #\offset + 4]
.endm

.macro add_to_sum low, high
    adds r0, \low
    adcs r1, \high
.endm

/* One step of .Lsigma rotates right by 32 + n, so terms come in falling order. The small sigmas
 * start with the halves swapped, and cancel the bits that their middle term should have dropped. */
.macro add_big_sigma offset, n1, n2, n3
    load r4, r5, \offset
    ldr r2, =32 | (\n1 - 32) << 8 | (\n2 - \n1 + 32) << 16 | (\n3 - \n2 + 32) << 24
    bl .Lsigma
.endm

.macro add_small_sigma offset, n1, shift, n3
    load r5, r4, \offset
    ldr r2, =(32 - \shift) | \n1 << 8 | (\shift - \n1 + 32) << 16 | ((\n3 - \shift + 32) % 64) << 24
    bl .Lsigma
.endm

function kb_sha512_buffer
    push {r4-r7, lr}
    grow STATE + 4
    str r0, [sp, #STATE]
    add r2, sp, #8 - 4
    movs r4, #8 * 24
1:  adds r1, r0, r4
    ldr r1, [r1, #16 - 4]
    str r1, [r2, r4]
    subs r4, #4
    bne 1b

.Lround:
    mov r12, r4
    load r0, r1, W
    load r2, r3, (W - 8 * 9)
    add_to_sum r2, r3
    add_small_sigma (W - 8 * 1), 8, 7, 1
    add_small_sigma (W - 8 * 14), 19, 6, 61
    mov r2, sp
    stm r2!, {r0-r1}

    ldr r0, =kb_sha2_low + 4 * 8
    ldr r1, =kb_sha2_high + 4 * 8
    mov r2, r12
    cmp r2, #4 * 63
    bls 1f
    ldr r1, =kb_sha2_last_high - 4 * 64
1:  ldr r0, [r0, r2]
    ldr r1, [r1, r2]
    load r2, r3, W
    add_to_sum r2, r3
    load r2, r3, H
    add_to_sum r2, r3
    add_big_sigma E, 41, 18, 14
    add r2, sp, #E
    ldm r2, {r2-r7}
    bl .Lchoose
    load r4, r5, D
    adds r4, r0
    adcs r5, r1
    str r4, [sp, #D]
    str r5, [sp, #D + 4]

    add_big_sigma A, 39, 34, 28
    add r2, sp, #A
    ldm r2, {r2-r7}
    eors r2, r6 /* Maj(a, b, c) = Ch(a ^ c, b, c) */
    eors r3, r7
    bl .Lchoose
    str r0, [sp, #W]
    str r1, [sp, #W + 4]

    add r0, sp, #H - 24
1:  ldm r0!, {r2-r7}
    subs r0, #24 - 8
    stm r0!, {r2-r7}
    subs r0, #24 + 8 + 24
    cmp sp, r0
    bls 1b
    mov r4, r12
    adds r4, #4
    lsrs r0, r4, #2
    cmp r0, #80
    bne .Lround

    add r6, sp, #A
    ldr r4, [sp, #STATE]
    adds r4, #16 + 128
    movs r5, #8
1:  ldm r6!, {r0-r1}
    ldm r4!, {r2-r3}
    add_to_sum r2, r3
    subs r4, #8
    stm r4!, {r0-r1}
    subs r5, #1
    bne 1b
    shrink STATE + 4
    return odd, {r4-r7, pc}

/* sum += Ch(r2-r3, r4-r5, r6-r7) */
.Lchoose:
    eors r4, r6
    eors r5, r7
    ands r2, r4
    ands r3, r5
    eors r6, r2
    eors r7, r3
.Ladd:
    add_to_sum r6, r7
    bx lr

/* sum += the xor of three rotations of r4-r5, and of r5 shifted left into the high half. The bytes
 * of r2 give that shift and then each step's n, from 1 to 32. */
.Lsigma:
    movs r6, #0
    movs r7, r5
    lsls r7, r2
1:  lsrs r2, #8
    beq .Ladd
    movs r3, r4
    eors r3, r5
    lsrs r3, r2
    rors r4, r2
    rors r5, r2
    eors r4, r3
    eors r5, r3
    eors r6, r4
    eors r7, r5
    b 1b
    .ltorg
end_function kb_sha512_buffer
