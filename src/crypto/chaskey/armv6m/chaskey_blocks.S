/* void kb_chaskey12_blocks(uint32_t chain[4], const uint8_t *blocks, size_t count)
 *
 * count >= 1; blocks may have any alignment.
 *
 * r0-r3    the chain
 * r4-r6    the counts that rotate left by 16, 13 and 7; r4-r7 also carry the message in
 * r7       the count for 5 or 8: the two steps that need them commute, so every other round takes
 *          them in reverse, and r7 changes once a round
 * r12, lr  the message and its end */
#include "base/kernel.inc"

.macro mix a, b, count
    adds \a, \b
    rors \b, \count
    eors \b, \a
.endm

.macro second_half
    rors r0, r4
    mix r0, r3, r5
    mix r2, r1, r6
    rors r2, r4
.endm

/* Xors the four bytes at r7 + offset into v. */
.macro xor_bytes v, offset
    ldrb r4, [r7, #\offset]
    eors \v, r4
    .irp byte, 1, 2, 3
    ldrb r4, [r7, #\offset + \byte]
    lsls r4, #8 * \byte
    eors \v, r4
    .endr
.endm

function kb_chaskey12_blocks
    push {lr}
    push {r0, r4-r7}
    lsls r2, #4
    adds r2, r1
    mov lr, r2
    movs r7, r1
    ldm r0, {r0-r3}
    lsls r4, r7, #30
    beq .Laligned

.Lunaligned:
    xor_bytes r0, 0
    xor_bytes r1, 4
    xor_bytes r2, 8
    xor_bytes r3, 12
    adds r7, #16
    b .Lpermute
.Laligned:
    ldm r7!, {r4-r6}
    eors r0, r4
    eors r1, r5
    eors r2, r6
    ldm r7!, {r4}
    eors r3, r4
.Lpermute:
    mov r12, r7
    movs r4, #16
    movs r5, #32 - 13
    movs r6, #32 - 7
    movs r7, #32 - 5
    .rept 6
    mix r0, r1, r7
    movs r7, #32 - 8
    mix r2, r3, r7
    second_half
    mix r2, r3, r7
    movs r7, #32 - 5
    mix r0, r1, r7
    second_half
    .endr
    mov r7, r12
    cmp r7, lr
    beq .Ldone
    lsls r4, r7, #30
    bne 1f
    b .Laligned
1:  b .Lunaligned

.Ldone:
    pop {r4}
    stm r4!, {r0-r3}
    return odd, {r4-r7, pc}
end_function kb_chaskey12_blocks
