/* void kb_sha256_buffer(struct kb_sha256_state *), in the least flash.
 *
 * Every word of the schedule is pushed, so the earlier ones lie at fixed offsets from sp.
 *
 * r4-r11  a to h                     r3  4 * (15 - round), the place of a word in the block
 * r0-r2   scratch                    lr  the block, which the chain follows
 * r12     the round constants */
#include "base/kernel.inc"
#include "crypto/sha2/armv7m/sha256.inc"

function kb_sha256_buffer
    push {r4-r11, lr}
    adds r0, #16
    mov lr, r0
    adds r0, #64
    ldm r0, {r4-r11}
    ldr r0, =kb_sha2_high + 4 * 8
    mov r12, r0
    movs r3, #4 * 15

.Lmessage:
    ldr r0, [lr, r3]
.Lround:
    push {r0}
    ldr r1, [r12], #4
    add r0, r1
    add r0, r11
    eor r1, r8, r8, ror #5
    eor r1, r1, r8, ror #19
    add r0, r0, r1, ror #6
    mov r11, r10
    eor r1, r9, r10
    and r1, r8
    eor r1, r10
    add r0, r1
    mov r10, r9
    mov r9, r8
    add r8, r7, r0
    mov r7, r6
    eors r6, r4 /* Maj = a ^ ((a ^ b) & (a ^ c)) */
    eor r1, r4, r5
    ands r1, r6
    eors r1, r4
    add r0, r1
    mov r6, r5
    mov r5, r4
    eor r4, r5, r5, ror #11
    eor r4, r4, r5, ror #20
    add r4, r0, r4, ror #2
    subs r3, #4
    bpl .Lmessage

    ldr r0, [sp, #4 * (2 - 1)]
    ldr r1, [sp, #4 * (15 - 1)]
    small_sigma r2, r0, 17, 19, 10
    small_sigma r0, r1, 7, 18, 3
    add r0, r2
    ldr r1, [sp, #4 * (7 - 1)]
    ldr r2, [sp, #4 * (16 - 1)]
    add r0, r1
    add r0, r2
    adds r1, r3, #4 * (64 - 15)
    bne .Lround

    ldr r0, =kb_sha2_high + 4 * (8 + 64) /* a glitch can end the loop after any number of pushes */
    cmp r0, r12
    bne .Lstray
    stm sp, {r4-r11}
    mov r4, sp
    mov r0, lr
1:  ldm r4!, {r1}
    ldr r2, [r0, #64]
    add r2, r1
    str r2, [r0, #64]
    adds r0, #4
    adds r3, #25 /* from -196, eight steps pass zero */
    bmi 1b
    shrink 4 * 64
    unless_stack_is odd, r4, .Lstray
    pop {r4-r11, pc}
.Lstray:
    udf #0
    .ltorg
end_function kb_sha256_buffer
