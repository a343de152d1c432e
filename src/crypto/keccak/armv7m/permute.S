/* Keccak-f[1600] for Armv7-M, on interleaved lanes with lazy rotations (see lags.inc).
 *
 * Two rounds make the loop: from the state to a copy on the stack, and back. A round is ten half
 * planes, each of which takes five words through theta, rho, pi and chi.
 *
 *   r0            the state
 *   r1-r5, r6     a half plane, and a temporary
 *   r7-r12, lr    theta's effect: both halves for columns 2 and 3, one at a time for the others
 *   r7-r11        between rounds, half 0 of plane 4, with which the parities start
 *
 * Loads stand in runs, because only the first of a run takes two cycles. */
#include "base/kernel.inc"
#include "crypto/keccak/armv7m/lags.inc"

effect0   .req r11
effect1   .req r7
effect2_0 .req r8
effect2_1 .req r10
effect3_0 .req r9
effect3_1 .req lr
effect4   .req r12

.set NEXT_CONSTANT, 200 /* on the stack, above the copy */
.set FRAME, 204

/* Effects that have no register wait in the words that a round writes last. */
.set SPILL0_1, 160
.set SPILL1_0, 168
.set SPILL1_1, 176
.set SPILL4_0, 184
.set SPILL4_1, 192

/* Loads words of column x, from plane y on. */
.macro fetch from, x, y, h, word, more:vararg
    ldr \word, [\from, #8 * (\x + 5 * (\y)) + 4 * \h]
    .ifnb \more
        fetch \from, \x, (\y+1), \h, \more
    .endif
.endm

/* Adds those words to a parity that started from plane 4. */
.macro fold parity, x, y, h, word, more:vararg
    set_lag \x, 4, \h
    .set first_lag, lag
    set_lag \x, \y, \h
    set_parity_lag \x, \h
    .if (\y) == anchor
        lagged eor, \parity, \word, lag, \parity, first_lag
    .elseif (\y) < anchor
        lagged eor, \parity, \parity, first_lag, \word, lag
    .else
        lagged eor, \parity, \parity, parity_lag, \word, lag
    .endif
    .ifnb \more
        fold \parity, \x, (\y+1), \h, \more
    .endif
.endm

/* Half 0 of the five parities to r7-r11, and half 1 to r1-r5. */
.macro parities from
    fetch \from, 0, 0, 0, r1, r2, r3, r4
    fetch \from, 1, 0, 0, r5, r6, r12, lr
    fold r7, 0, 0, 0, r1, r2, r3, r4
    fold r8, 1, 0, 0, r5, r6, r12, lr
    fetch \from, 2, 0, 0, r1, r2, r3, r4
    fetch \from, 3, 0, 0, r5, r6, r12, lr
    fold r9, 2, 0, 0, r1, r2, r3, r4
    fold r10, 3, 0, 0, r5, r6, r12, lr
    fetch \from, 4, 0, 0, r2, r3, r4, r5
    fetch \from, 0, 2, 1, r6, r12, r1
    fold r11, 4, 0, 0, r2, r3, r4, r5
    fetch \from, 0, 0, 1, r3, r4
    fetch \from, 1, 2, 1, r5, lr, r2
    fold r1, 0, 0, 1, r3, r4, r6, r12
    fetch \from, 1, 0, 1, r4, r6
    fetch \from, 2, 3, 1, r12, r3
    fold r2, 1, 0, 1, r4, r6, r5, lr
    fetch \from, 2, 0, 1, r5, r6, lr
    fetch \from, 3, 4, 1, r4
    fold r3, 2, 0, 1, r5, r6, lr, r12
    fetch \from, 3, 0, 1, r5, r6, r12, lr
    fold r4, 3, 0, 1, r5, r6, r12, lr
    fetch \from, 4, 4, 1, r5
    fetch \from, 4, 0, 1, r6, r12
    fold r5, 4, 0, 1, r6, r12
    fetch \from, 4, 2, 1, r6, r12
    fold r5, 4, 2, 1, r6, r12
.endm

/* Half h of the effect on column x: parity (x - 1, h) and the other half of parity x + 1. */
.macro effect to, x, h, left, right
    set_parity_lag (\x+1), (1-\h)
    .set right_lag, parity_lag + 1 - \h
    set_parity_lag (\x+4), \h
    lagged eor, \to, \left, parity_lag, \right, right_lag
.endm

.macro effects to
    effect r6, 0, 1, r5, r8
    str r6, [\to, #SPILL0_1]
    effect r6, 1, 1, r1, r9
    str r6, [\to, #SPILL1_1]
    effect r6, 4, 0, r10, r1
    str r6, [\to, #SPILL4_0]
    effect effect4, 4, 1, r4, r7
    str effect4, [\to, #SPILL4_1]
    effect effect1, 1, 0, r7, r3
    str effect1, [\to, #SPILL1_0]
    effect effect2_0, 2, 0, r8, r4
    effect effect2_1, 2, 1, r2, r10
    effect effect3_0, 3, 0, r9, r5
    effect effect3_1, 3, 1, r3, r11
    effect effect0, 0, 0, r11, r2
.endm

.macro load_origin from, x, y, h, word
    set_origin \x, \y, \h
    ldr \word, [\from, #from_offset]
.endm

/* Adds theta's effect to the origin of word (x, y, h). */
.macro add_effect x, y, h, word
    set_origin \x, \y, \h
    .set origin_x, from_x
    .set origin_h, from_h
    set_lag origin_x, \x, origin_h
    set_parity_lag (origin_x+4), origin_h
    .if origin_x == 0 && \x == 0
        lagged eor, \word, \word, lag, effect0, parity_lag
    .else
        .set choice, 0
        .irp effect, effect0,effect0, effect1,effect1, effect2_0,effect2_1, effect3_0,effect3_1, \
                     effect4,effect4
            .if choice == 2 * origin_x + origin_h
                lagged eor, \word, \effect, parity_lag, \word, lag
            .endif
            .set choice, choice + 1
        .endr
    .endif
.endm

/* Theta, rho and pi for half h of plane y, into r1-r5. In plane 0, also loads r6 with the word at
 * `constant` past the next round constant. */
.macro gather from, y, h, constant
    .ifnb \constant
        ldr r6, [sp, #NEXT_CONSTANT]
    .endif
    .irp x, 1, 2, 3, 4, 5
        load_origin \from, (\x-1), \y, \h, r\x
    .endr
    .ifnb \constant
        ldr r6, [r6, #\constant]
    .endif
    .irp x, 1, 2, 3, 4, 5
        add_effect (\x-1), \y, \h, r\x
    .endr
.endm

.macro chi_word to, x, y, h, result, own, next, after, constant
    set_lag ((\x+1)%5), \y, \h
    .set next_lag, lag
    set_lag ((\x+2)%5), \y, \h
    .set after_lag, lag
    set_lag \x, \y, \h
    lagged bic, \result, \after, after_lag, \next, next_lag
    lagged eor, \result, \own, lag, \result, after_lag
    .ifnb \constant
        eors \result, \constant
    .endif
    str \result, [\to, #8 * (\x + 5 * \y) + 4 * \h]
.endm

.macro chi to, y, h, t0=r6, t1=r6, t2=r6, t3=r6, t4=r6, constant
    chi_word \to, 0, \y, \h, \t0, r1, r2, r3, \constant
    chi_word \to, 1, \y, \h, \t1, r2, r3, r4
    chi_word \to, 2, \y, \h, \t2, r3, r4, r5
    chi_word \to, 3, \y, \h, \t3, r4, r5, r1
    chi_word \to, 4, \y, \h, \t4, r5, r1, r2
.endm

.macro half_plane from, to, y, h
    gather \from, \y, \h
    chi \to, \y, \h
.endm

/* With iota. Both halves are followed by a load of effect1, so that register is free. */
.macro half_plane_0 from, to, h, constant
    gather \from, 0, \h, (\constant+4*\h)
    chi \to, 0, \h, t0=effect1, constant=r6
.endm

/* The half planes are in the order that reloads the fewest effects. */
.macro round from, to, constant
    parities \from
    effects \to
    half_plane \from, \to, 1, 1
    half_plane \from, \to, 3, 0
    ldr effect4, [\to, #SPILL4_0]
    half_plane_0 \from, \to, 0, \constant
    ldr effect1, [\to, #SPILL1_1]
    half_plane \from, \to, 2, 0
    half_plane \from, \to, 4, 1
    ldr effect0, [\to, #SPILL0_1]
    half_plane \from, \to, 1, 0
    half_plane \from, \to, 3, 1
    ldr effect4, [\to, #SPILL4_1]
    half_plane_0 \from, \to, 1, \constant
    ldr effect1, [\to, #SPILL1_0]
    half_plane \from, \to, 2, 1
    gather \from, 4, 0
    chi \to, 4, 0, r7, r8, r9, r10, r11
.endm

/* void kb_keccak_permute(uint64_t lanes[25]) */
function kb_keccak_permute
    push {r4-r11, lr}
    grow FRAME
    .irp x, 7, 8, 9, 10, 11
        fetch r0, (\x-7), 4, 0, r\x
    .endr
    ldr r1, =.Lconstants
1:  str r1, [sp, #NEXT_CONSTANT]
    round r0, sp, 0
    round sp, r0, 8
    ldr r1, [sp, #NEXT_CONSTANT]
    ldr r2, =.Lconstants + 8 * 24
    adds r1, #16
    cmp r1, r2
    bne 1b
    shrink FRAME
    return odd, {r4-r11, pc}
    .ltorg
.Lconstants:
#include "crypto/keccak/constants_interleaved.inc"
end_function kb_keccak_permute

/* Interleaving moves a bit's place (word, b4..b0) to (b0, word, b4..b1): five exchanges between
 * the two words r4 and r5, with r12 as a temporary. */
.macro exchange distance, mask
    eor r12, r5, r4, lsr #\distance
    and r12, #\mask
    eor r5, r12
    eor r4, r4, r12, lsl #\distance
.endm

.macro exchange_halfwords
    lsr r12, r4, #16
    bfi r4, r5, #16, #16
    bfi r5, r12, #0, #16
.endm

/* void kb_keccak_xor_lanes(uint64_t *lanes, size_t first, const uint8_t *bytes, size_t count) */
function kb_keccak_xor_lanes
    push {r4-r7, lr}
    add r0, r0, r1, lsl #3
    adr r4, 2f
    add r1, r4, r1, lsl #1
1:  ldr r5, [r2, #4]
    ldr r4, [r2], #8
    ldrh lr, [r1], #2
    ldr r6, [r0]
    ldr r7, [r0, #4]
    exchange_halfwords
    exchange 8, 0x00ff00ff
    exchange 4, 0x0f0f0f0f
    exchange 2, 0x33333333
    exchange 1, 0x55555555
    ror r4, lr
    lsr lr, #8
    ror r5, lr
    eors r6, r4
    eors r7, r5
    str r7, [r0, #4]
    str r6, [r0], #8
    subs r3, #1
    bne 1b
    return odd, {r4-r7, pc}
    .balign 4
2:  lag_table 1
end_function kb_keccak_xor_lanes

/* void kb_keccak_read_lanes(const uint64_t *lanes, size_t first, uint8_t *bytes, size_t count) */
function kb_keccak_read_lanes
    push {lr}
    push {r4-r6}
    add r0, r0, r1, lsl #3
    adr r4, 2f
    add r1, r4, r1, lsl #1
1:  ldrh r6, [r1], #2
    ldr r5, [r0, #4]
    ldr r4, [r0], #8
    rors r4, r6
    lsrs r6, #8
    rors r5, r6
    exchange 1, 0x55555555
    exchange 2, 0x33333333
    exchange 4, 0x0f0f0f0f
    exchange 8, 0x00ff00ff
    exchange_halfwords
    str r5, [r2, #4]
    str r4, [r2], #8
    subs r3, #1
    bne 1b
    return even, {r4-r6, pc}
    .balign 4
2:  lag_table -1
end_function kb_keccak_read_lanes
