/* The parts of the two SHA-512 kernels, which are
 *
 *     void NAME(uint64_t chain[8], const uint8_t *blocks, size_t count)
 *
 * with count >= 1 and blocks of any alignment. The frame holds the eight working variables and then
 * the schedule; a kernel sets CHAIN to the end of that.
 *
 * r8, r9    a            r6, r7  the round's sum       r12  the round constants
 * r10, r11  e            r0-r5   scratch               lr   the schedule */
#include "base/kernel.inc"

    .set W, 64
    .set NEXT, CHAIN + 4
    .set END, CHAIN + 8

/* Loads pairs of registers, each given as offset, low, high, from the frame. */
.macro load offset, low, high, more:vararg
    ldr \low, [sp, #\offset]
    ldr \high, [sp, #\offset + 4]
    .ifnb \more
    load \more
    .endif
.endm

.macro store offset, low, high, more:vararg
    str \low, [sp, #\offset]
    str \high, [sp, #\offset + 4]
    .ifnb \more
    store \more
    .endif
.endm

.macro add64 low, high, other_low, other_high
    adds \low, \other_low
    adcs \high, \other_high
.endm

/* to ^= the low word of (high, low) rotated right by n */
.macro xor_rotated to, low, high, n
    .if \n < 32
    eor \to, \to, \low, lsr #\n
    eor \to, \to, \high, lsl #32 - \n
    .else
    xor_rotated \to, \high, \low, (\n - 32)
    .endif
.endm

/* (r1, r0) = the xor of (high, low) rotated by n1 < 32, n2 and n3. The two halves of a rotation
 * differ by low ^ high rotated as one word, which gives the second half in four steps, not six. */
.macro big_sigma low, high, n1, n2, n3
    eor r0, \low, \high
    eor r1, r0, r0, ror #\n2 - \n1
    eor r1, r1, r0, ror #\n3 - \n1
    lsr r0, \low, #\n1
    eor r0, r0, \high, lsl #32 - \n1
    xor_rotated r0, \low, \high, \n2
    xor_rotated r0, \low, \high, \n3
    eor r1, r0, r1, ror #\n1
.endm

/* As big_sigma, but the third term is only shifted. `t` is scratch. */
.macro small_sigma low, high, n1, n2, shift, t
    lsrs r1, \high, #\shift
    xor_rotated r1, \high, \low, \n1
    xor_rotated r1, \high, \low, \n2
    eor \t, \low, \high
    eor r0, \t, \t, ror #(\n2 - \n1) % 32
    eor r0, r1, r0, ror #\n1
    eor r0, r0, \t, lsr #\shift
    eor r0, r0, \high, lsl #32 - \shift
.endm

/* With f in r2-r3 and g in r4-r5: sum += constant + Ch(e, f, g) + Sigma1(e), the constant being
 * in r0-r1. */
.macro add_e_terms
    add64 r6, r7, r0, r1
    eors r2, r4
    eors r3, r5
    and r2, r10
    and r3, r11
    eors r2, r4
    eors r3, r5
    add64 r6, r7, r2, r3
    big_sigma r10, r11, 14, 18, 41
    add64 r6, r7, r0, r1
.endm

/* With the round's word in r0-r1, b in r2-r3, c in r4-r5 and d in r10-r11: makes the new a and e. */
.macro end_round
    add64 r6, r7, r0, r1
    add64 r10, r11, r6, r7
    eors r4, r2
    eors r5, r3
    eor r0, r8, r2
    eor r1, r9, r3
    ands r4, r0
    ands r5, r1
    eors r2, r4
    eors r3, r5
    add64 r6, r7, r2, r3
    big_sigma r8, r9, 28, 34, 39
    adds r8, r6, r0
    adc r9, r7, r1
.endm

.macro enter
    add r2, r1, r2, lsl #7
    push {lr}
    push {r0-r2, r4-r11}
    grow CHAIN
.endm

/* Fills the frame from the chain and from the block, `words` at a time. */
.macro begin_block words
    ldrd r0, r1, [sp, #CHAIN]
    mov lr, sp
    .rept 2
    ldm r0!, {r4-r11}
    stm lr!, {r4-r11}
    .endr
    add r0, r1, #128
1:  .rept \words
    ldr r3, [r1], #4
    ldr r2, [r1], #4
    rev r3, r3
    rev r2, r2
    strd r2, r3, [lr], #8
    .endr
    cmp r1, r0
    bne 1b
    str r1, [sp, #NEXT]
    ldr r12, =kb_sha512_rounds
.endm

/* Adds the working variables to the chain, then goes to `block` or returns. */
.macro end_block block
    ldr r0, [sp, #CHAIN]
    mov r1, sp
    add lr, sp, #W
1:  ldm r0, {r2-r5}
    ldm r1!, {r6-r9}
    add64 r2, r3, r6, r7
    add64 r4, r5, r8, r9
    stm r0!, {r2-r5}
    cmp r1, lr
    bne 1b
    ldrd r0, r1, [sp, #NEXT]
    cmp r0, r1
    bne \block
    shrink END + 4
    return odd, {r4-r11, pc}
    .ltorg
.endm
