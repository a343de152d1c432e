/* void kb_sha256_buffer(struct kb_sha256_state *), in the least flash.
 *
 * Every word of the schedule is pushed, so the earlier ones lie at fixed offsets from sp. The
 * working variables take the chain's place in the state, and the chain waits in the frame.
 *
 * r0  the sum      r1-r5  scratch      r6  4 * round      r7  the working variables
 * r12  sp as it came */
#include "base/kernel.inc"

/* sum += the xor of r1 rotated by n1 < n2 < n3, less the bits that a `shift` would have dropped. */
.macro add_sigma n1, n2, n3, shift=0
    ldr r2, =(32 - \shift) | \n1 << 8 | (\n2 - \n1) << 16 | (\n3 - \n2) << 24
    bl .Lsigma
.endm

function kb_sha256_buffer
    mov r12, sp
    push {r4-r7, lr}
    adds r0, #16 + 64
    movs r7, r0
    movs r6, #4 * 8
1:  ldm r0!, {r1}
    push {r1}
    subs r6, #4
    bne 1b

.Lround:
    cmp r6, #4 * 16
    bhs 1f
    subs r0, r7, r6
    subs r0, #4
    ldr r0, [r0]
    b 2f
1:  ldr r0, [sp, #4 * (16 - 1)]
    ldr r1, [sp, #4 * (7 - 1)]
    adds r0, r1
    ldr r1, [sp, #4 * (15 - 1)]
    add_sigma 3, 7, 18, 3
    ldr r1, [sp, #4 * (2 - 1)]
    add_sigma 10, 17, 19, 10
2:  push {r0}
    ldr r1, =kb_sha2_high + 4 * 8
    ldr r1, [r1, r6]
    adds r0, r1

    adds r7, #4 * 4
    ldm r7!, {r1, r3-r5}
    subs r7, #4 * 3
    stm r7!, {r1, r3-r4}
    subs r7, #4 * 8
    adds r0, r5
    eors r3, r4
    ands r3, r1
    eors r3, r4
    adds r0, r3
    add_sigma 6, 11, 25

    ldm r7!, {r1, r3-r5}
    subs r7, #4 * 3
    adds r5, r0
    stm r7!, {r1, r3-r5}
    subs r7, #4 * 5
    eors r3, r1 /* Maj = a ^ ((a ^ b) & (a ^ c)) */
    eors r4, r1
    ands r3, r4
    eors r3, r1
    adds r0, r3
    add_sigma 2, 13, 22
    str r0, [r7]
    adds r6, #4
    cmp r6, #4 * 63
    bls .Lround

    shrink 4 * 64
    movs r6, #4 * 7
1:  pop {r0}
    ldr r1, [r7, r6]
    adds r0, r1
    str r0, [r7, r6]
    subs r6, #4
    bpl 1b
    add r4, sp, #4 * 5 /* a glitch can end a loop after any number of words */
    cmp r4, r12
    bne 1f
    pop {r4-r7, pc}
1:  udf #0

/* The bytes of r2 give a left shift and then three steps of rotation. */
.Lsigma:
    movs r3, r1
    lsls r3, r2
    lsrs r2, #8
1:  rors r1, r2
    eors r3, r1
    lsrs r2, #8
    bne 1b
    adds r0, r3
    bx lr
    .ltorg
end_function kb_sha256_buffer
