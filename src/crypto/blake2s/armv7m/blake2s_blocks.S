/* void kb_blake2s_blocks(struct kb_blake2s_state *, const uint8_t *blocks, size_t count)
 *
 * count >= 1; blocks may have any alignment.
 *
 * Thirteen of the sixteen working words are in registers. Each half round starts with the G that
 * has v0, and parks its b, c and d in the frame. That frees registers for loading in groups, where
 * a load takes one cycle. The other three Gs each fetch one word that the last half round parked.
 *
 * G never rotates a result: b is kept rotated left by 7 and d by 8, and the next use undoes it. */
#include "base/kernel.inc"

t .req r0
v_b .req r1 /* v4 or v5 */
v_c .req r2 /* v8 or v10 */
v_d .req r3 /* v12 or v15 */
v_0 .req r4
v_1 .req r5
v_2 .req r6
v_3 .req r7
v_6 .req r8
v_7 .req r9
v_9 .req r10
v_11 .req r11
v_13 .req r12
v_14 .req lr

    .set V4, 64 /* the frame starts with the block */
    .set V5, 76
    .set V10, V5 + 4
    .set V15, V5 + 8
    .set STATE, 88
    .set NEXT, 92
    .set END, 96
    .set TOTAL, 32 /* in the state */
    .set LAST, 36

/* G, with its first message word already added to a and its second in m. */
.macro mix a, b, c, d, m
    add \a, \a, \b, ror #b_turn
    eor \d, \a, \d, ror #d_turn
    add \c, \c, \d, ror #16
    eor \b, \c, \b, ror #b_turn
    add \a, \m
    add \a, \a, \b, ror #12
    eor \d, \a, \d, ror #16
    add \c, \c, \d, ror #8
    eor \b, \c, \b, ror #12
.endm

/* The G that has v0 and the message word y. Then the first words x1 to x3 of the other Gs, and x0
 * of the next half round, if there is one. */
.macro lead parked, y, x1, x2, x3, x0
    ldr t, [sp, #4 * \y]
    mix v_0, v_b, v_c, v_d, t
    str v_b, [sp, #\parked]
    str v_c, [sp, #\parked + 4]
    str v_d, [sp, #\parked + 8]
    ldr v_b, [sp, #4 * \x1]
    ldr v_c, [sp, #4 * \x2]
    ldr v_d, [sp, #4 * \x3]
    .ifnb \x0
    ldr t, [sp, #4 * \x0]
    add v_0, t
    .endif
    add v_1, v_b
    add v_2, v_c
    add v_3, v_d
.endm

/* The other Gs, each as its message word and its registers: those that lack b, d and c. */
.macro follow parked, y1, a1, c1, d1, y2, a2, b2, c2, y3, a3, b3, d3
    ldr v_b, [sp, #\parked]
    ldr v_d, [sp, #\parked + 8]
    ldr t, [sp, #4 * \y1]
    ldr v_c, [sp, #4 * \y2]
    mix \a1, v_b, \c1, \d1, t
    mix \a2, \b2, \c2, v_d, v_c
    ldr v_c, [sp, #\parked + 4]
    ldr t, [sp, #4 * \y3]
    mix \a3, \b3, v_c, \d3, t
.endm

/* A round needs the next round's first word, so its diagonals wait for the next `round`. */
.macro round m0, m1, m2, m3, m4, m5, m6, m7, m8, m9, m10, m11, m12, m13, m14, m15
    .if b_turn
    diagonals \m0
    .endif
    lead V4, \m1, \m2, \m4, \m6, \m8
    follow V5, \m3, v_1, v_9, v_13, \m7, v_3, v_7, v_11, \m5, v_2, v_6, v_14
    .set b_turn, 7
    .set d_turn, 8
    .macro diagonals next
    lead V5, \m9, \m10, \m12, \m14, \next
    follow V4, \m15, v_3, v_9, v_14, \m11, v_1, v_6, v_11, \m13, v_2, v_7, v_13
    .purgem diagonals
    .endm
.endm

/* Copies the next words of the message at t into the frame. */
.macro copy registers:vararg
    .irp register, \registers
    ldr \register, [t], #4
    .endr
    .irp register, \registers
    str \register, [sp, #copied]
    .set copied, copied + 4
    .endr
.endm

function kb_blake2s_blocks
    add r2, r1, r2, lsl #6
    push {lr}
    push {r0-r2, r4-r11}
    grow STATE
    mov lr, r0
    mov t, r1
    ldm lr!, {v_0, v_1, v_2, v_3}
    ldm lr, {v_b, v_c, v_6, v_7}
    str v_c, [sp, #V5]

.Lblock:
    .set copied, 0
    copy v_c, v_d, v_9, v_11, v_13, v_14
    add v_0, v_c
    copy v_c, v_d, v_9, v_11, v_13, v_14
    copy v_c, v_d, v_9, v_11
    str t, [sp, #NEXT]

    ldr v_13, [sp, #STATE]
    ldr t, =kb_blake2s_start
    ldr v_9, [v_13, #TOTAL]
    ldr v_11, [v_13, #LAST]
    ldr v_d, [t, #4 * 4]
    ldr v_14, [t, #4 * 6]
    ldr v_c, [t, #4 * 2]
    add v_9, #64
    str v_9, [v_13, #TOTAL]
    str v_c, [sp, #V10]
    eor v_d, v_9
    eor v_14, v_11
    ldr v_c, [t]
    ldr v_9, [t, #4 * 1]
    ldr v_11, [t, #4 * 3]
    ldr v_13, [t, #4 * 5]
    ldr t, [t, #4 * 7]
    str t, [sp, #V15]

    .set b_turn, 0
    .set d_turn, 0
#define ROUND(...) round __VA_ARGS__
#include "crypto/blake2s/orders.inc"
    diagonals

    /* chain[i] ^= v[i] ^ v[i + 8] */
    eors v_0, v_c
    eor v_1, v_9
    eor v_3, v_11
    eor v_b, v_b, v_d, ror #1
    eor v_6, v_6, v_14, ror #1
    ldr lr, [sp, #STATE]
    ldr v_c, [sp, #V10]
    ldr v_d, [sp, #V15]
    ldr t, [sp, #V5]
    ldr r10, [lr]
    ldr r11, [lr, #4]
    eors v_2, v_c
    eor v_7, v_7, v_d, ror #1
    eor t, t, v_13, ror #1
    eor v_0, r10
    eor v_1, r11
    ldr v_c, [lr, #8]
    ldr v_d, [lr, #12]
    ldr r10, [lr, #16]
    ldr r11, [lr, #20]
    ldr r12, [lr, #24]
    eors v_2, v_c
    eors v_3, v_d
    eor v_b, r10, v_b, ror #7
    eor v_c, r11, t, ror #7
    eor v_6, r12, v_6, ror #7
    ldr r10, [lr, #28]
    ldr t, [sp, #NEXT]
    ldr v_d, [sp, #END]
    eor v_7, r10, v_7, ror #7
    stm lr!, {v_0, v_1, v_2, v_3}
    stm lr, {v_b, v_c, v_6, v_7}
    str v_c, [sp, #V5]
    cmp t, v_d
    bne .Lblock

    /* The block is the image's own words. No later frame may find them here. */
    movs r0, #0
    .irp at, 0, 8, 16, 24, 32, 40, 48, 56
    strd r0, r0, [sp, #\at]
    .endr
    shrink END + 4
    return odd, {r4-r11, pc}
    .ltorg
end_function kb_blake2s_blocks
