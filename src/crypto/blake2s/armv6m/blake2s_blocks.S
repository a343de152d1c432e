/* void kb_blake2s_blocks(struct kb_blake2s_state *, const uint8_t *blocks, size_t count)
 *
 * count >= 1; blocks may have any alignment.
 *
 * r6-r9        v0 to v3
 * r10-r12, lr  v8 to v11
 * r4, r5       G's b and d; these rows live in the frame
 * r1-r3        the rotation counts 16, 12 and 8
 * r0           scratch
 *
 * The Gs are ordered so that each half round starts with the b that the last one ended with. */
#include "base/armv6m.inc"

    .set V, 64 /* the frame: the block, the sixteen working words, the arguments */
    .set STATE, 128
    .set NEXT, 132
    .set COUNT, 136
    .set TOTAL, 32 /* in the state */
    .set LAST, 36

/* to ^= from, where `from` may be a high register. */
.macro xor to, from
    .ifc \from, r6
    eors \to, r6
    .exitm
    .endif
    .ifc \from, r7
    eors \to, r7
    .exitm
    .endif
    mov r0, \from
    eors \to, r0
.endm

.macro half_mix a, c, m, d_count
    ldr r0, [sp, #4 * \m]
    add \a, r0
    add \a, r4
    xor r5, \a
    rors r5, \d_count
    add \c, r5
    xor r4, \c
.endm

/* G on r4 and on the word v[d]. */
.macro mix a, c, d, x, y
    ldr r5, [sp, #V + 4 * \d]
    half_mix \a, \c, \x, r1
    rors r4, r2
    half_mix \a, \c, \y, r3
    movs r0, #7
    rors r4, r0
    str r5, [sp, #V + 4 * \d]
.endm

.macro change_b old, new
    str r4, [sp, #V + 4 * \old]
    ldr r4, [sp, #V + 4 * \new]
.endm

.macro round m0, m1, m2, m3, m4, m5, m6, m7, m8, m9, m10, m11, m12, m13, m14, m15
    mix r6, r10, 12, \m0, \m1
    change_b 4, 5
    mix r7, r11, 13, \m2, \m3
    change_b 5, 6
    mix r8, r12, 14, \m4, \m5
    change_b 6, 7
    mix r9, lr, 15, \m6, \m7

    mix r8, r10, 13, \m12, \m13
    change_b 7, 5
    mix r6, r12, 15, \m8, \m9
    change_b 5, 6
    mix r7, lr, 12, \m10, \m11
    change_b 6, 4
    mix r9, r11, 14, \m14, \m15
.endm

/* Xors two registers into the word at r0, and moves r0 on. */
.macro fold first, second
    ldr r1, [r0]
    .irp register, \first, \second
    mov r2, \register
    eors r1, r2
    .endr
    stm r0!, {r1}
.endm

function kb_blake2s_blocks
    enter_with_arguments
    grow STATE

.Lblock:
    ldr r1, [sp, #NEXT]
    mov r2, sp
    ldr r0, =kb_blake2s_start
    lsls r3, r1, #30
    bne .Lunaligned
    .rept 4
    ldm r1!, {r4-r7}
    stm r2!, {r4-r7}
    .endr
    b .Lloaded
    .ltorg
.Lunaligned:
    movs r3, #63
1:  ldrb r4, [r1, r3]
    strb r4, [r2, r3]
    subs r3, #1
    bpl 1b
    adds r1, #64
.Lloaded:
    str r1, [sp, #NEXT]

    ldm r0!, {r4-r7}
    mov r10, r4
    mov r11, r5
    mov r12, r6
    mov lr, r7
    ldm r0!, {r4-r7}
    ldr r0, [sp, #STATE]
    ldr r1, [r0, #TOTAL]
    ldr r2, [r0, #LAST]
    adds r1, #64
    str r1, [r0, #TOTAL]
    eors r4, r1
    eors r6, r2
    add r1, sp, #V + 4 * 12
    stm r1!, {r4-r7}
    ldm r0!, {r6-r7}
    ldm r0, {r0-r5}
    mov r8, r0
    mov r9, r1
    add r0, sp, #V + 4 * 5
    stm r0!, {r3-r5}
    movs r4, r2
    movs r1, #16
    movs r2, #12
    movs r3, #8

#define ROUND(...) round __VA_ARGS__
#include "crypto/blake2s/orders.inc"

    /* chain[i] ^= v[i] ^ v[i + 8] */
    ldr r0, [sp, #STATE]
    fold r6, r10
    fold r7, r11
    fold r8, r12
    fold r9, lr
    .irp i, 4, 5, 6, 7
    .if \i > 4
    ldr r4, [sp, #V + 4 * \i]
    .endif
    ldr r5, [sp, #V + 4 * (\i + 8)]
    fold r4, r5
    .endr
    ldr r0, [sp, #COUNT]
    subs r0, #1
    beq 1f
    str r0, [sp, #COUNT]
    bl .Lblock /* out of the reach of b */

1:  leave_with_arguments STATE
end_function kb_blake2s_blocks
