/* Keccak-f[1600] for Armv6-M, on interleaved lanes (see geometry.inc).
 *
 * A round is two passes: theta, rho and pi from the state to the stack, where each half plane is
 * five adjacent words, and chi from there back.
 *
 *   r0, r7   the state, and its byte 100: an offset reaches 124 bytes at most
 *   r1-r6    work
 *   r8, r9   the next round constant, and their end */
#include "base/kernel.inc"
#include "crypto/keccak/geometry.inc"

.set PARITIES, 200 /* on the stack, above the moved words */
.set FRAME, 240

.macro load_word word, x, y, h
    .set offset, 8 * (\x + 5 * \y) + 4 * \h
    .if offset < 100
        ldr \word, [r0, #offset]
    .else
        ldr \word, [r7, #offset - 100]
    .endif
.endm

.macro rotate_left word, count
    .if (\count) % 32
        movs r3, #32 - (\count)
        rors \word, r3
    .endif
.endm

.macro parity x, h
    load_word r1, \x, 0, \h
    .irp y, 1, 2, 3, 4
        load_word r2, \x, \y, \h
        eors r1, r2
    .endr
    str r1, [sp, #PARITIES + 8 * \x + 4 * \h]
.endm

.macro move_column x, h
    ldr r1, [sp, #PARITIES + 8 * ((\x + 4) % 5) + 4 * \h]
    ldr r2, [sp, #PARITIES + 8 * ((\x + 1) % 5) + 4 * (1 - \h)]
    rotate_left r2, (1-\h)
    eors r1, r2
    .irp y, 0, 1, 2, 3, 4
        load_word r2, \x, \y, \h
        eors r2, r1
        set_destination \x, \y, \h
        rotate_left r2, turn
        str r2, [sp, #40 * to_y + 20 * to_h + 4 * to_x]
    .endr
.endm

/* `result` may be `after`, once nothing else needs that. */
.macro chi_word offset, result, own, next, after
    .ifnc \result, \after
        movs \result, \after
    .endif
    bics \result, \next
    eors \result, \own
    str \result, [r0, #\offset]
.endm

.macro chi h
    ldm r7!, {r1-r5}
    chi_word (4*\h+8), r6, r2, r3, r4
    chi_word (4*\h+16), r6, r3, r4, r5
    chi_word (4*\h), r3, r1, r2, r3
    chi_word (4*\h+32), r2, r5, r1, r2
    chi_word (4*\h+24), r1, r4, r5, r1
.endm

/* void kb_keccak_permute(uint64_t lanes[25]) */
function kb_keccak_permute
    mov r2, r8
    mov r3, r9
    push {r2-r7, lr}
    sub sp, #FRAME
    ldr r1, =.Lconstants
    mov r8, r1
    adds r1, #8 * 24
    mov r9, r1
    add r1, sp, #PARITIES
    mov r12, r1
.Lround:
    movs r7, #100
    adds r7, r0
    .irp step, parity, move_column
        .irp x, 0, 1, 2, 3, 4
            \step \x, 0
            \step \x, 1
        .endr
    .endr
    mov r7, sp
1:  chi 0
    chi 1
    adds r0, #40
    cmp r7, r12
    bne 1b
    subs r0, #200

    mov r7, r8
    ldm r7!, {r1, r2}
    mov r8, r7
    ldr r3, [r0]
    ldr r4, [r0, #4]
    eors r3, r1
    eors r4, r2
    str r3, [r0]
    str r4, [r0, #4]
    cmp r7, r9
    beq 2f
    b .Lround
2:  add sp, #FRAME
    pop {r2, r3}
    mov r8, r2
    mov r9, r3
    pop {r4-r7, pc}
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
    pop {r4-r7, pc}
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
    pop {r4-r7, pc}
    .ltorg
end_function kb_keccak_read_lanes
