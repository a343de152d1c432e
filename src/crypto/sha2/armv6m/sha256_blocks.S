/* void kb_sha256_blocks(uint32_t chain[8], const uint8_t *blocks, size_t count)
 *
 * count >= 1; blocks may have any alignment.
 *
 * Sixteen rounds alternate with sixteen steps of the schedule, because each needs all the low
 * registers. In the rounds, each pair of registers below trades names after every round:
 *
 * r4, r5  a, b      r8, r9    c, d      r0, r1  scratch      r2  the rotation count 11
 * r6, r7  e, f      r10, r11  g, h      r3      the round constants
 * r12     the words of eight rounds */
#include "base/armv6m.inc"

    .set SPILL, 64 /* the frame starts with a ring of 16 words of the schedule */
    .set CHAIN, 76
    .set NEXT, 80
    .set COUNT, 84

.macro rotate x, count
    movs r1, #\count
    rors \x, r1
.endm

/* Leaves the new a in b, the new e in f, the old b in d and the old f in h. The rotations of
 * Sigma1 are nested as 11, 11 + 14 and 11 + 14 + 13, and Sigma0's as 22, 22 + 12 and 22 + 12 + 11. */
.macro round i, a, b, c, d, e, f, g, h
    movs r0, \e
    rotate r0, 13
    eors r0, \e
    rotate r0, 14
    eors r0, \e
    rors r0, r2
    add r0, \h
    mov \h, \f
    ands \f, \e /* Ch = (e & f) + (~e & g) */
    adds r0, \f
    mov \f, \g
    bics \f, \e
    adds r0, \f
    .if (\i) % 2 == 0 /* g is the next round's h, and takes its constant and its word now */
    ldm r3!, {r1, \f}
    adds r0, r1
    add \g, \f
    mov \f, r12
    ldr r1, [\f, #4 * (\i)]
    adds r0, r1
    ldr r1, [\f, #4 * (\i) + 4]
    add \g, r1
    .endif
    mov \f, \d
    adds \f, r0

    mov \d, \b
    mov r1, \c /* Maj = a ^ ((a ^ b) & (a ^ c)) */
    eors r1, \a
    eors \b, \a
    ands \b, r1
    eors \b, \a
    adds \b, r0
    movs r0, \a
    rors r0, r2
    eors r0, \a
    rotate r0, 12
    eors r0, \a
    rotate r0, 22
    adds \b, r0
.endm

/* Turns w from w[i - 2] into w[i], and r5 from w[i - 16] into w[i - 15].
 * r2, r3 and r4 hold the rotation counts 11, 7 and 2. */
.macro expand i, w
    movs r0, \w
    rors r0, r4
    eors r0, \w
    rotate r0, 17
    lsrs \w, #10
    eors \w, r0
    adds \w, r5
    ldr r0, [sp, #4 * ((\i + 9) % 16)]
    adds \w, r0
    ldr r5, [sp, #4 * ((\i + 1) % 16)]
    movs r0, r5
    rors r0, r2
    eors r0, r5
    rors r0, r3
    lsrs r1, r5, #3
    eors r0, r1
    adds \w, r0
    str \w, [sp, #4 * (\i)]
.endm

/* Adds four working variables to the words at r0, and keeps the sums. */
.macro add_to_chain low1, low2, high1, high2
    ldm r0!, {r1-r2}
    adds \low1, r1
    adds \low2, r2
    ldm r0!, {r1-r2}
    add r1, \high1
    add r2, \high2
    mov \high1, r1
    mov \high2, r2
    stm r3!, {\low1, \low2}
    stm r3!, {r1-r2}
.endm

function kb_sha256_blocks
    enter_with_arguments
    grow CHAIN
    ldm r0!, {r4-r7}
    mov r8, r6
    mov r9, r7
    ldm r0!, {r6-r7}
    ldm r0!, {r2-r3}
    mov r10, r2
    mov r11, r3

.Lblock:
    ldr r0, [sp, #NEXT]
    lsls r1, r0, #30
    bne .Lunaligned
    mov r12, r4
    mov r4, sp
    .rept 5
    ldm r0!, {r1-r3}
    rev r1, r1
    rev r2, r2
    rev r3, r3
    stm r4!, {r1-r3}
    .endr
    ldm r0!, {r1}
    rev r1, r1
    stm r4!, {r1}
    mov r4, r12
    b .Lloaded
.Lunaligned:
    movs r1, #63
    mov r12, r4
    mov r4, sp
1:  ldrb r2, [r0, r1]
    movs r3, #3
    eors r3, r1
    strb r2, [r4, r3]
    subs r1, #1
    bpl 1b
    adds r0, #64
    mov r4, r12
.Lloaded:
    str r0, [sp, #NEXT]
    ldr r3, .Lfirst_constant
    movs r2, #11
    b .Lrounds

    .balign 4
.Lfirst_constant:
    .word kb_sha256_rounds

.Lexpand:
    mov r12, r3
    mov lr, r4
    str r5, [sp, #SPILL]
    str r6, [sp, #SPILL + 4]
    str r7, [sp, #SPILL + 8]
    movs r3, #7
    movs r4, #2
    ldr r5, [sp]
    ldr r6, [sp, #4 * 14]
    ldr r7, [sp, #4 * 15]
    .irp i, 0, 2, 4, 6, 8, 10, 12, 14
    expand \i, r6
    expand \i + 1, r7
    .endr
    mov r3, r12
    mov r4, lr
    add r5, sp, #SPILL
    ldm r5, {r5-r7}
.Lrounds:
    mov r0, sp
.Leight: /* twice: that costs 1%, and saves 600 bytes */
    mov r12, r0
    .irp i, 0, 2, 4, 6
    round \i, r4, r5, r8, r9, r6, r7, r10, r11
    round \i + 1, r5, r4, r9, r8, r7, r6, r11, r10
    .endr
    add r0, sp, #32
    cmp r0, r12
    beq 1f
    b .Leight
1:  ldr r0, =kb_sha256_rounds + 4 * 64
    cmp r3, r0
    beq 1f
    b .Lexpand

1:  ldr r0, [sp, #CHAIN]
    movs r3, r0
    add_to_chain r4, r5, r8, r9
    add_to_chain r6, r7, r10, r11
    ldr r0, [sp, #COUNT]
    subs r0, #1
    beq 1f
    str r0, [sp, #COUNT]
    b .Lblock

1:  leave_with_arguments CHAIN
    .ltorg
end_function kb_sha256_blocks
