/* void kb_sha256_blocks(uint32_t chain[8], const uint8_t *blocks, size_t count)
 *
 * count >= 1; blocks may have any alignment.
 *
 * r4-r11  the working variables, from block to block; their names move, and they stay
 * r0, r1  in turn a scratch word and b ^ c, which is the previous round's a ^ b
 * r2, r3  in turn w[i - 2] and w[i - 1]
 * r12     w[i - 16]
 * lr      the message in rounds 0 to 15, then the round constants
 *
 * A load that follows a load takes one cycle instead of two, so loads come in groups, and each
 * even round also adds the next round's constant to g, which is the next round's h. */
#include "base/kernel.inc"
#include "crypto/sha2/armv7m/sha256.inc"

    .set CHAIN, 64 /* the frame starts with a ring of 16 words of the schedule */
    .set NEXT, 68
    .set END, 72

oldest .req r12
cursor .req lr

/* Rounds i and i + 1, for i below 16. */
.macro message_rounds i, a, b, c, d, e, f, g, h
    begin_round \e, \f, \g, \h, r0
    ldr r2, [cursor], #4
    ldr r3, [cursor], #4
    ldr.w r0, .Lconstants + 4 * (\i)
    ldr.w oldest, .Lconstants + 4 * (\i) + 4
    rev r2, r2
    rev r3, r3
    str r2, [sp, #4 * (\i)]
    str r3, [sp, #4 * (\i) + 4]
    add \h, r0
    add \h, r2
    add \g, oldest
    add \g, r3
    end_round \a, \b, \d, \h, r0, r1
    begin_round \d, \e, \f, \g, r1
    end_round \h, \a, \c, \g, r1, r0
.endm

/* w = sigma1(w[i - 2]) + w[i - 16], which frees `oldest`. */
.macro begin_word w, t
    small_sigma \t, \w, 17, 19, 10
    add \w, \t, oldest
.endm

/* w += sigma0(w[i - 15]) + w[i - 7], which makes it w[i]; then h += w. */
.macro end_word i, w, h, t
    ldr oldest, [sp, #4 * ((\i + 1) % 16)]
    ldr \t, [sp, #4 * ((\i + 9) % 16)]
    add \w, \t
    small_sigma \t, oldest, 7, 18, 3
    add \w, \t
    str \w, [sp, #4 * (\i)]
    add \h, \w
.endm

/* Two later rounds, whose numbers are i and i + 1 modulo 16. */
.macro schedule_rounds i, a, b, c, d, e, f, g, h
    begin_round \e, \f, \g, \h, r0
    begin_word r2, r0
    ldm cursor!, {r0, oldest}
    add \h, r0
    add \g, oldest
    end_word \i, r2, \h, r0
    end_round \a, \b, \d, \h, r0, r1
    begin_round \d, \e, \f, \g, r1
    begin_word r3, r1
    end_word \i + 1, r3, \g, r1
    end_round \h, \a, \c, \g, r1, r0
.endm

.macro sixteen two_rounds
    .irp i, 0, 8
    \two_rounds \i, r4, r5, r6, r7, r8, r9, r10, r11
    \two_rounds \i + 2, r10, r11, r4, r5, r6, r7, r8, r9
    \two_rounds \i + 4, r8, r9, r10, r11, r4, r5, r6, r7
    \two_rounds \i + 6, r6, r7, r8, r9, r10, r11, r4, r5
    .endr
.endm

function kb_sha256_blocks
    add r2, r1, r2, lsl #6
    push {lr}
    push {r0-r2, r4-r11}
    grow CHAIN
    ldm r0, {r4-r11}
    mov cursor, r1
.Lblock:
    eor r1, r5, r6
    sixteen message_rounds
    ldr oldest, [sp]
    str cursor, [sp, #NEXT]
    adr.w cursor, .Lconstants + 4 * 16
.Lsixteen:
    sixteen schedule_rounds
    adr.w r0, .Lconstants + 4 * 64
    cmp cursor, r0
    bne .Lsixteen

    ldr r12, [sp, #CHAIN]
    ldr cursor, [sp, #NEXT]
    ldr r0, [r12]
    ldr r1, [r12, #4]
    ldr r2, [r12, #8]
    ldr r3, [r12, #12]
    add r4, r0
    add r5, r1
    add r6, r2
    add r7, r3
    ldr r0, [r12, #16]
    ldr r1, [r12, #20]
    ldr r2, [r12, #24]
    ldr r3, [r12, #28]
    add r8, r0
    add r9, r1
    add r10, r2
    add r11, r3
    stm r12, {r4-r11}
    ldr r0, [sp, #END]
    cmp cursor, r0
    bne .Lblock

    shrink END + 4
    return odd, {r4-r11, pc}

    .balign 4
.Lconstants: /* here, so that the first rounds reach them without a register */
#include "sha256_rounds.inc"
end_function kb_sha256_blocks
