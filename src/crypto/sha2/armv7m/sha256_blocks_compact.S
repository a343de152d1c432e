/* void kb_sha256_blocks_compact(uint32_t chain[8], const uint8_t *blocks, size_t count)
 *
 * count >= 1; blocks may have any alignment. The whole schedule is written to the stack first, so
 * the rounds need unrolling only until the working variables are back under their own names.
 *
 * r4-r11  the working variables      r0, r1  in turn a scratch word and b ^ c
 * r3      the schedule, up to lr     r12     the round constants */
#include "base/kernel.inc"
#include "crypto/sha2/armv7m/sha256.inc"

    .set CHAIN, 4 * 64
    .set NEXT, CHAIN + 4
    .set END, CHAIN + 8

/* Turns w[i - 2] into w[i], given w[i - 16] in `oldest`; `next` gets w[i - 15]. */
.macro expand w, oldest, next
    ldr \next, [r3, #4]!
    ldr r1, [r3, #4 * 8]
    adds r1, \oldest
    small_sigma r0, \w, 17, 19, 10
    adds r1, r0
    small_sigma r0, \next, 7, 18, 3
    adds \w, r1, r0
    str \w, [r3, #4 * 15]
.endm

.macro round a, b, d, e, f, g, h, t, bc
    ldr \t, [r3], #4
    ldr r2, [r12], #4
    add \h, \t
    add \h, r2
    begin_round \e, \f, \g, \h, \t
    end_round \a, \b, \d, \h, \t, \bc
.endm

.macro two_rounds a, b, c, d, e, f, g, h
    round \a, \b, \d, \e, \f, \g, \h, r0, r1
    round \h, \a, \c, \d, \e, \f, \g, r1, r0
.endm

function kb_sha256_blocks_compact
    add r2, r1, r2, lsl #6
    push {lr}
    push {r0-r2, r4-r11}
    grow CHAIN
.Lblock:
    mov r3, sp
    add r2, sp, #4 * 16
1:  ldr r4, [r1], #4
    ldr r5, [r1], #4
    rev r4, r4
    rev r5, r5
    stm r3!, {r4, r5}
    cmp r3, r2
    bne 1b
    str r1, [sp, #NEXT]

    mov r3, sp
    ldr r6, [r3]
    adds r2, #4 * 32
2:  expand r4, r6, r7
    expand r5, r7, r6
    cmp r3, r2
    bne 2b

    ldr r0, [sp, #CHAIN]
    ldr r12, =kb_sha256_rounds
    ldm r0, {r4-r11}
    mov r3, sp
    add lr, sp, #4 * 64
    eor r1, r5, r6
3:  two_rounds r4, r5, r6, r7, r8, r9, r10, r11
    two_rounds r10, r11, r4, r5, r6, r7, r8, r9
    two_rounds r8, r9, r10, r11, r4, r5, r6, r7
    two_rounds r6, r7, r8, r9, r10, r11, r4, r5
    cmp r3, lr
    bne 3b

    ldr lr, [sp, #CHAIN]
    ldm lr, {r0-r3}
    add r4, r0
    add r5, r1
    add r6, r2
    add r7, r3
    stm lr!, {r4-r7}
    ldm lr, {r0-r3}
    add r0, r8
    add r1, r9
    add r2, r10
    add r3, r11
    stm lr, {r0-r3}
    ldr r1, [sp, #NEXT]
    ldr r2, [sp, #END]
    cmp r1, r2
    bne .Lblock
    shrink END + 4
    return odd, {r4-r11, pc}
    .ltorg
end_function kb_sha256_blocks_compact
