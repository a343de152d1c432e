/* Keccak-f[1600] for Armv7-M in little flash, on plain lanes.
 *
 * A round is three passes. The first sums the columns. Theta, rho and pi then go column by column
 * from the state to the stack; chi comes back, first through all the low words and then the high
 * ones. A lane is rotated by multiplying it by a power of two.
 *
 * The stack holds the moved lanes, then the five parities twice over (so that no index wraps). It
 * is aligned to 8 bytes.
 *
 * r0   walks through the state          r10  the round's constant
 * r9   the end of the state             r11  the end of its first plane          lr  1 */
#include "base/kernel.inc"
#include "crypto/keccak/geometry.inc"

.set PARITIES, 200
.set FRAME, 284

/* A word out of chi to [r0 + 8x]. */
.macro chi_word x, own, next, after
    bic r7, \after, \next
    eors r7, \own
    str r7, [r0, #8 * \x]
.endm

/* void kb_keccak_small_permute(uint64_t lanes[25]) */
function kb_keccak_small_permute
    push {r4-r11, lr}
    grow FRAME
    add r9, r0, #200
    add r11, r0, #40
    adr r10, .Lconstants
    mov lr, #1

.Lround:
    add r1, sp, #PARITIES
.Lparity:
    ldr r3, [r0, #40]
    ldr r4, [r0, #80]
    ldr r5, [r0, #120]
    ldr r6, [r0, #160]
    ldr r2, [r0], #4
    eors r2, r3
    eors r2, r4
    eors r2, r5
    eors r2, r6
    str r2, [r1, #40]
    str r2, [r1], #4
    cmp r0, r11
    bne .Lparity

    subs r0, #40
    adr r1, .Lmoves
    add r12, sp, #PARITIES + 8
.Lcolumn:
    ldrd r2, r3, [r12, #24]     /* r2, r3 = parity x - 1 + parity x + 1 rotated by one */
    ldm r12!, {r4, r5}
    eor r2, r2, r4, lsl #1
    eor r2, r2, r5, lsr #31
    eor r3, r3, r5, lsl #1
    eor r3, r3, r4, lsr #31
.Llane:
    ldrh r6, [r1], #2
    ldr r5, [r0, #4]
    ldr r4, [r0], #40
    eors r4, r2
    eors r5, r3
    ror r8, lr, r6
    umull r4, r7, r4, r8
    umlal r7, r4, r5, r8
    add r6, sp, r6, lsr #8
    str r4, [r6]
    eor r6, #4
    str r7, [r6]
    cmp r0, r9
    blo .Llane
    subs r0, #200 - 8
    cmp r0, r11
    bne .Lcolumn

    subs r0, #40
    mov r6, sp
.Lplane:
    ldr r1, [r6]
    ldr r2, [r6, #8]
    ldr r3, [r6, #16]
    ldr r4, [r6, #24]
    ldr r5, [r6, #32]
    chi_word 0, r1, r2, r3
    chi_word 1, r2, r3, r4
    chi_word 2, r3, r4, r5
    chi_word 3, r4, r5, r1
    chi_word 4, r5, r1, r2
    adds r6, #40
    adds r0, #40
    cmp r0, r9
    blo .Lplane
    subs r0, #200 - 4
    subs r6, #200 - 4
    lsls r2, r6, #29            /* again if r6 is now at a high word */
    bne .Lplane

    ldrb r1, [r10], #1          /* iota; bits 2, 4 and 5 stand for 15, 31 and 63 */
    ldrd r4, r5, [r0, #-8]!
    and r2, r1, #0x8b
    lsrs r1, #2
    bfi r2, r1, #15, #1
    lsrs r1, #2
    bfi r2, r1, #31, #1
    lsrs r1, #1
    eors r4, r2
    eor r5, r5, r1, lsl #31
    strd r4, r5, [r0]
    adr r1, .Lmoves             /* where the constants end */
    cmp r10, r1
    bne .Lround
    shrink FRAME
    return odd, {r4-r11, pc}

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
