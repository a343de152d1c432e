/* void kb_sha512_blocks_compact(uint64_t chain[8], const uint8_t *blocks, size_t count)
 *
 * count >= 1; blocks may have any alignment.
 *
 * A round pushes its new e and a, so the working variables lie at fixed offsets from sp, in the
 * order a, e, b, f, c, g, d, h. After eight rounds they move back up. Each new word of the schedule
 * is stored twice, 16 words apart, so that no index has to wrap.
 *
 * r0, r1  the sum         r4-r6  scratch         r8  the round constants    r10  where r7 stops
 * r2, r3  an operand      r7     the schedule    r9  where sp stops */
#include "base/armv6m.inc"

    .set W, 64 /* offsets between groups of rounds */
    .set CHAIN, W + 256
    .set NEXT, CHAIN + 4
    .set COUNT, CHAIN + 8

.macro load low, high, base, offset
    ldr \low, [\base, #\offset]
    ldr \high, [\base, #\offset + 4]
.endm

.macro add_to_sum low, high
    adds r0, \low
    adcs r1, \high
.endm

.macro xor_shifted to, shift, from, n
    \shift r6, \from, #\n
    eors \to, r6
.endm

/* to ^= the low word of (high, low) rotated right by n */
.macro xor_rotated to, low, high, n
    .if \n < 32
    xor_shifted \to, lsrs, \low, \n
    xor_shifted \to, lsls, \high, (32 - \n)
    .else
    xor_rotated \to, \high, \low, (\n - 32)
    .endif
.endm

/* sum += the xor of the operand rotated by n1 and n2, and rotated or only shifted by n0 < 32. */
.macro add_sigma n0, n1, n2, rotated
    lsrs r4, r2, #\n0
    lsrs r5, r3, #\n0
    xor_shifted r4, lsls, r3, (32 - \n0)
    .if \rotated
    xor_shifted r5, lsls, r2, (32 - \n0)
    .endif
    .irp n, \n1, \n2
    xor_rotated r4, r2, r3, \n
    xor_rotated r5, r3, r2, \n
    .endr
    add_to_sum r4, r5
.endm

/* One half of Ch(x, y, z), or of Maj(x, y, z) = Ch(x ^ z, y, z), into x; y and z are offsets. */
.macro choose x, y, z, majority
    ldr r4, [sp, #\y]
    ldr r5, [sp, #\z]
    .if \majority
    eors \x, r5
    .endif
    eors r4, r5
    ands \x, r4
    eors \x, r5
.endm

.macro add_choice y, z, majority
    choose r2, \y, \z, \majority
    choose r3, (\y + 4), (\z + 4), \majority
    add_to_sum r2, r3
.endm

function kb_sha512_blocks_compact
    enter_with_arguments
    grow CHAIN
    mov r0, sp
    subs r0, #8 * 16
    mov r9, r0
    add r0, sp, #W + 128
    mov r10, r0

.Lblock:
    ldr r0, [sp, #CHAIN]
    mov r7, sp
    add r6, sp, #W
1:  load r4, r5, r0, 32
    ldm r0!, {r2-r3}
    stm r7!, {r2-r5}
    cmp r7, r6
    bne 1b
    ldr r1, [sp, #NEXT]
1:  .irp byte, 0, 1, 2, 3, 4, 5, 6, 7
    ldrb r2, [r1, #\byte]
    strb r2, [r7, #7 - \byte]
    .endr
    adds r1, #8
    adds r7, #8
    cmp r7, r10
    bne 1b
    str r1, [sp, #NEXT]
    ldr r0, =kb_sha512_rounds
    mov r8, r0
    b .Lsixteen

.Lexpand:
    add r7, sp, #W
1:  load r0, r1, r7, 0
    load r2, r3, r7, (8 * 9)
    add_to_sum r2, r3
    load r2, r3, r7, (8 * 1)
    add_sigma 7, 1, 8, 0
    load r2, r3, r7, (8 * 14)
    add_sigma 6, 19, 61, 0
    stm r7!, {r0-r1}
    str r0, [r7, #128 - 8]
    str r1, [r7, #128 - 4]
    cmp r7, r10
    bne 1b
.Lsixteen:
    add r7, sp, #W
.Lround:
    ldm r7!, {r0-r1}
    mov r6, r8
    ldm r6!, {r2-r3}
    mov r8, r6
    add_to_sum r2, r3
    load r2, r3, sp, 56
    add_to_sum r2, r3
    load r2, r3, sp, 8
    add_sigma 14, 18, 41, 1
    add_choice 24, 40, 0
    load r2, r3, sp, 48
    adds r2, r0
    adcs r3, r1
    push {r3}
    push {r2}
    load r2, r3, sp, (8 + 0)
    add_sigma 28, 34, 39, 1
    add_choice (8 + 16), (8 + 32), 1
    push {r1}
    push {r0}
    .rept 2 /* or a glitch could end the loop with the stack unbalanced */
    cmp sp, r9
    bne .Lround
    .endr

    add r6, sp, #8 * 16
    .rept 4
    pop {r0}
    pop {r1-r3}
    stm r6!, {r0-r3}
    .endr
    shrink 8 * 16 - 64
    cmp r7, r10
    beq 1f
    b .Lround
1:  ldr r0, =kb_sha512_rounds + 8 * 80
    cmp r0, r8
    beq 1f
    b .Lexpand

1:  ldr r6, [sp, #CHAIN]
    mov r7, sp
1:  ldm r7!, {r0-r3}
    load r4, r5, r6, 32
    adds r2, r4
    adcs r3, r5
    str r2, [r6, #32]
    str r3, [r6, #36]
    load r4, r5, r6, 0
    add_to_sum r4, r5
    stm r6!, {r0-r1}
    add r0, sp, #W
    cmp r7, r0
    bne 1b
    ldr r0, [sp, #COUNT]
    subs r0, #1
    beq 1f
    str r0, [sp, #COUNT]
    b .Lblock
1:  leave_with_arguments CHAIN
    .ltorg
end_function kb_sha512_blocks_compact
