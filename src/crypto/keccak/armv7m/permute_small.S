/* Keccak-f[1600] for Armv7-M in little flash, on plain lanes.
 *
 * A round is two passes. Theta, rho and pi go column by column from the state to the stack; chi
 * comes back, first through all the low words and then the high ones, and sums the columns for the
 * next round as it goes. A lane is rotated by multiplying it by a power of two.
 *
 * r0 is the state throughout. The stack holds the moved lanes, then the five parities twice over
 * (so that no index wraps), then the round's number. It is aligned to 8 bytes. */
#include "base/kernel.inc"
#include "crypto/keccak/geometry.inc"

.set PARITIES, 200
.set ROUND, 280
.set FRAME, 284

/* A word out of chi to [r0 + 8x], and into its column's sum. */
.macro chi_word x, sum, own, next, after
    bic r7, \after, \next
    eors r7, \own
    str r7, [r0, #8 * \x]
    eors \sum, r7
.endm

/* void kb_keccak_small_permute(uint64_t lanes[25]) */
function kb_keccak_small_permute
    push {r4-r11, lr}
    sub sp, #FRAME
    add r1, sp, #PARITIES
    movs r7, #0
1:  movs r2, #0                 /* the first round's parities, word by word */
    adds r3, r7, #0
2:  ldr r4, [r0, r3]
    eors r2, r4
    adds r3, #40
    cmp r3, #200
    blo 2b
    str r2, [r1, #40]
    stm r1!, {r2}
    adds r7, #4
    cmp r7, #40
    bne 1b
    movs r7, #0

.Lround:
    str r7, [sp, #ROUND]
    adr r1, .Lmoves
    add r12, sp, #PARITIES + 8
    add r9, r0, #40
    mov lr, #1
.Lcolumn:
    ldrd r2, r3, [r12, #24]     /* r2, r3 = parity x - 1 + parity x + 1 rotated by one */
    ldm r12!, {r4, r5}
    eor r2, r2, r4, lsl #1
    eor r2, r2, r5, lsr #31
    eor r3, r3, r5, lsl #1
    eor r3, r3, r4, lsr #31
    .irp y, 0, 1, 2, 3, 4
        ldrh r6, [r1, #2 * \y]
        ldr r4, [r0, #40 * \y]
        ldr r5, [r0, #40 * \y + 4]
        eors r4, r2
        eors r5, r3
        ror r8, lr, r6
        umull r4, r7, r4, r8
        umlal r7, r4, r5, r8
        add r6, sp, r6, lsr #8
        str r4, [r6]
        eor r6, #4
        str r7, [r6]
    .endr
    adds r1, #10
    adds r0, #8
    cmp r0, r9
    bne .Lcolumn

    subs r0, #40
    mov r6, sp
.Lhalf:
    movs r1, #0                 /* r1, r8-r11: the sums */
    umull r8, r9, r1, r1
    umull r10, r11, r1, r1
    add lr, r0, #200
.Lplane:
    ldr r2, [r6]
    ldr r3, [r6, #8]
    ldr r4, [r6, #16]
    ldr r5, [r6, #24]
    ldr r12, [r6, #32]
    chi_word 0, r1, r2, r3, r4
    chi_word 1, r8, r3, r4, r5
    chi_word 2, r9, r4, r5, r12
    chi_word 3, r10, r5, r12, r2
    chi_word 4, r11, r12, r2, r3
    adds r6, #40
    adds r0, #40
    cmp r0, lr
    bne .Lplane
    str r8, [r6, #8]            /* r6 has reached the parities; only 1 to 8 are read */
    str r9, [r6, #16]
    str r10, [r6, #24]
    str r11, [r6, #32]
    str r1, [r6, #40]
    str r8, [r6, #48]
    str r9, [r6, #56]
    str r10, [r6, #64]
    subs r0, #196
    subs r6, #196
    lsls r2, r6, #29
    bne .Lhalf
    subs r0, #8

    ldr r7, [sp, #ROUND]        /* iota, on lane 0 and on its column's parity */
    adr r1, .Lconstants
    ldrb r1, [r1, r7]
    lsrs r3, r1, #5
    lsls r3, #31
    and r2, r1, #0x8b
    lsrs r1, #2
    bfi r2, r1, #15, #1
    lsrs r1, #2
    orr r2, r2, r1, lsl #31
    mov r1, r0
    adds r6, #PARITIES + 40 - 8
3:  ldm r1!, {r4, r5}
    eors r4, r2
    eors r5, r3
    strd r4, r5, [r1, #-8]!
    cmp r1, r6
    mov r1, r6
    bne 3b
    adds r7, #1
    cmp r7, #24
    bne .Lround
    add sp, #FRAME
    pop {r4-r11, pc}

    .balign 4
.Lconstants:
#include "crypto/keccak/constants_packed.inc"

/* For each lane, column by column: its count modulo 32, negated, and where its low word goes. */
.Lmoves:
    .irp x, 0, 1, 2, 3, 4
        .irp y, 0, 1, 2, 3, 4
            set_destination \x, \y, 0
            .byte -rho & 31, 8 * (to_x + 5 * to_y) + 4 * (rho / 32)
        .endr
    .endr
end_function kb_keccak_small_permute
