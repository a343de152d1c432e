/* Keccak-f[1600] for Armv6-M, on interleaved lanes (see geometry.inc).
 *
 * Two rounds in a loop, from the state to the stack and back. A round finds theta's ten effects, and
 * then makes each half plane of its result from five words, which it loads once.
 *
 *   r0, r7       the state, and its byte 100: an offset reaches 124 bytes at most
 *   r1-r5        a half plane          r6  scratch
 *   r8-r12, lr   six of the effects; the others are on the stack */
#include "base/kernel.inc"
#include "crypto/keccak/geometry.inc"

.set EFFECTS, 200 /* on the stack, above the other copy of the state */
.set CONSTANTS, 216
.set FRAME, 220

/* Loads or stores the word at `offset` in the state (side 0) or in its copy (side 1). */
.macro access instruction, word, side, offset
    .if \side
        \instruction \word, [sp, #\offset]
    .elseif (\offset) < 100
        \instruction \word, [r0, #\offset]
    .else
        \instruction \word, [r7, #(\offset) - 100]
    .endif
.endm

.macro rotate_left word, count
    .if (\count) % 32
        movs r6, #32 - (\count)
        rors \word, r6
    .endif
.endm

.macro parity sum, side, x, h
    access ldr, \sum, \side, (8 * (\x) + 4 * (\h))
    .irp y, 1, 2, 3, 4
        access ldr, r6, \side, (8 * (\x) + 40 * \y + 4 * (\h))
        eors \sum, r6
    .endr
.endm

/* Moves a word to or from the home of the effect on column x, half h. */
.macro move_effect store, word, x, h
    .set home, 2 * (\x) + (\h) - 4
    .if home < 0 && \store
        str \word, [sp, #EFFECTS + 16 + 4 * home]
    .elseif home < 0
        ldr \word, [sp, #EFFECTS + 16 + 4 * home]
    .endif
    .irp high, r8, r9, r10, r11, r12, lr
        .if home == 0 && \store
            mov \high, \word
        .elseif home == 0
            mov \word, \high
        .endif
        .set home, home - 1
    .endr
.endm

/* The effect on (x, h) is the parity of (x - 1, h) and that of (x + 1, 1 - h), turned if h is 0.
 * The second is the first of the effect on (x + 2, 1 - h), and so on round all ten. r1 keeps the
 * parity with which that ends, and r2 and r3 take turns for the others. */
.macro find_effects side
    parity r1, \side, 4, 0
    movs r2, r1
    movs r5, #31
    .irp x, 0, 4, 3, 2, 1
        parity r3, \side, ((\x + 1) % 5), 1
        movs r4, r3
        rors r4, r5
        eors r4, r2
        move_effect 1, r4, \x, 0
        .if \x == 1
            eors r3, r1
        .else
            parity r2, \side, ((\x + 3) % 5), 0
            eors r3, r2
        .endif
        move_effect 1, r3, ((\x + 2) % 5), 1
    .endr
.endm

/* Theta, rho and pi for word (x, y, h) of the result. */
.macro fetch word, side, x, y, h
    set_origin \x, \y, \h
    access ldr, \word, \side, from_offset
    move_effect 0, r6, from_x, from_h
    eors \word, r6
    rotate_left \word, turn
.endm

/* Chi, and iota for lane 0. `result` may be `after`, once nothing else needs that. */
.macro chi_word side, x, y, h, result, own, next, after
    .ifnc \result, \after
        movs \result, \after
    .endif
    bics \result, \next
    eors \result, \own
    .if \x == 0 && \y == 0
        ldr r6, [sp, #CONSTANTS]
        ldr r6, [r6, #8 * \side + 4 * \h]
        eors \result, r6
    .endif
    access str, \result, (1 - \side), (8 * \x + 40 * \y + 4 * \h)
.endm

.macro half_plane side, y, h
    fetch r1, \side, 0, \y, \h
    fetch r2, \side, 1, \y, \h
    fetch r3, \side, 2, \y, \h
    fetch r4, \side, 3, \y, \h
    fetch r5, \side, 4, \y, \h
    chi_word \side, 1, \y, \h, r6, r2, r3, r4
    chi_word \side, 2, \y, \h, r6, r3, r4, r5
    chi_word \side, 0, \y, \h, r3, r1, r2, r3
    chi_word \side, 4, \y, \h, r2, r5, r1, r2
    chi_word \side, 3, \y, \h, r1, r4, r5, r1
.endm

.macro round side
    find_effects \side
    .irp plane, 0, 1, 2, 3, 4
        half_plane \side, \plane, 0
        half_plane \side, \plane, 1
    .endr
.endm

/* void kb_keccak_permute(uint64_t lanes[25]) */
function kb_keccak_permute
    push {r4-r7, lr}
    mov r4, r8
    mov r5, r9
    mov r6, r10
    mov r7, r11
    push {r7}
    push {r4-r6}
    grow FRAME
    movs r7, #100
    adds r7, r0
    ldr r1, =.Lconstants
    b .Lrounds
    .ltorg
.Lrounds:
    str r1, [sp, #CONSTANTS]
    round 0
    b .Lback
.Lfar: /* a branch does not reach across both rounds */
    b .Lrounds
.Lback:
    round 1
    ldr r1, [sp, #CONSTANTS]
    adds r1, #16
    ldr r2, =.Lconstants + 8 * 24
    cmp r1, r2
    beq 1f
    b .Lfar
1:  shrink FRAME
    pop {r4}
    pop {r5-r7}
    mov r8, r4
    mov r9, r5
    mov r10, r6
    mov r11, r7
    return odd, {r4-r7, pc}
    .ltorg
.Lconstants:
#include "crypto/keccak/constants_interleaved.inc"
end_function kb_keccak_permute

/* Interleaving moves a bit's place (word, b4..b0) to (b0, word, b4..b1): five exchanges between
 * the two words r4 and r5, with r6 and r7 as temporaries. */
.macro exchange distance, mask
    ldr r7, =\mask
    lsrs r6, r4, #\distance
    eors r6, r5
    ands r6, r7
    eors r5, r6
    lsls r6, #\distance
    eors r4, r6
.endm

.macro load_bytes word, offset
    ldrb \word, [r2, #\offset + 3]
    .irp i, 2, 1, 0
        ldrb r6, [r2, #\offset + \i]
        lsls \word, #8
        orrs \word, r6
    .endr
.endm

.macro store_bytes word, offset
    strb \word, [r2, #\offset]
    .irp i, 1, 2, 3
        lsrs \word, #8
        strb \word, [r2, #\offset + \i]
    .endr
.endm

/* void kb_keccak_xor_lanes(uint64_t *lanes, size_t first, const uint8_t *bytes, size_t count) */
function kb_keccak_xor_lanes
    push {r4-r7, lr}
    lsls r1, #3
    adds r0, r1
1:  lsls r4, r2, #30
    bne 3f
    ldm r2!, {r4, r5}
2:  exchange 16, 0x0000ffff
    exchange 8, 0x00ff00ff
    exchange 4, 0x0f0f0f0f
    exchange 2, 0x33333333
    exchange 1, 0x55555555
    ldr r6, [r0]
    ldr r7, [r0, #4]
    eors r4, r6
    eors r5, r7
    stm r0!, {r4, r5}
    subs r3, #1
    bne 1b
    return odd, {r4-r7, pc}
3:  load_bytes r4, 0
    load_bytes r5, 4
    adds r2, #8
    b 2b
    .ltorg
end_function kb_keccak_xor_lanes

/* void kb_keccak_read_lanes(const uint64_t *lanes, size_t first, uint8_t *bytes, size_t count) */
function kb_keccak_read_lanes
    push {r4-r7, lr}
    lsls r1, #3
    adds r0, r1
1:  ldm r0!, {r4, r5}
    exchange 1, 0x55555555
    exchange 2, 0x33333333
    exchange 4, 0x0f0f0f0f
    exchange 8, 0x00ff00ff
    exchange 16, 0x0000ffff
    store_bytes r4, 0
    store_bytes r5, 4
    adds r2, #8
    subs r3, #1
    bne 1b
    return odd, {r4-r7, pc}
    .ltorg
end_function kb_keccak_read_lanes
