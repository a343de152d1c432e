/* SHA-512, unrolled; sha512.inc gives the arguments and the registers. The schedule is a ring of
 * 16 words. The names of a to d, and of e to h, move round four places each. */
    .set CHAIN, 64 + 128
#include "sha512.inc"

/* The arguments are the places of a to d. Those of e to h lie 32 bytes further. */
.macro round a, b, c, d
    load (32 + \d), r6, r7, (32 + \b), r2, r3, (32 + \c), r4, r5
    ldr r0, [r12], #4
    ldr r1, [r12], #4
    add_e_terms
    load \d, r10, r11, \b, r2, r3, \c, r4, r5
    ldr r0, [lr], #4
    ldr r1, [lr], #4
    end_round
    store \d, r8, r9, (32 + \d), r10, r11
.endm

/* Turns (high, low) from w[i - 2] into w[i], and r2-r3 from w[i - 16] into w[i - 15]. */
.macro expand i, low, high
    small_sigma \low, \high, 19, 61, 6, lr
    add64 r0, r1, r2, r3
    load (W + 8 * ((\i + 1) % 16)), r2, r3, (W + 8 * ((\i + 9) % 16)), \low, \high
    add64 \low, \high, r0, r1
    small_sigma r2, r3, 1, 8, 7, lr
    add64 \low, \high, r0, r1
    store (W + 8 * \i), \low, \high
.endm

function kb_sha512_blocks
    enter
.Lblock:
    begin_block 8
    load 0, r8, r9, 32, r10, r11
    b .Lsixteen
    .ltorg

.Lexpand:
    load W, r2, r3, (W + 8 * 14), r4, r5, (W + 8 * 15), r6, r7
    .irp i, 0, 2, 4, 6, 8, 10, 12, 14
    expand \i, r4, r5
    expand (\i + 1), r6, r7
    .endr
.Lsixteen:
    add lr, sp, #W
.Leight:
    .rept 2
    round 0, 8, 16, 24
    round 24, 0, 8, 16
    round 16, 24, 0, 8
    round 8, 16, 24, 0
    .endr
    add r0, sp, #CHAIN
    cmp lr, r0
    bne .Leight
    ldr r0, =kb_sha512_rounds + 8 * 80
    cmp r12, r0
    bne .Lexpand

    end_block .Lblock
end_function kb_sha512_blocks
