/* kb_aes_encrypt(r0 aes, r1 blocks[8]), with the planes of planes.h in r0-r7 throughout. No branch or
 * address depends on the key or the data. */
#include "base/kernel.inc"

/* The frame, which the round's subroutine shares. */
#define SPILL(n) [sp, #4 * (n)]
.equ RETURN, 28
.equ KEY, 32
.equ LAST_KEY, 36
.equ BLOCKS, 40

.macro exchange a, b, step, mask
    eor     r8, \b, \a, lsr #\step
    and     r8, r8, #\mask
    eor     \b, r8
    eor     \a, \a, r8, lsl #\step
.endm

.macro exchange_pairs step, mask, a, b, more:vararg
    exchange \a, \b, \step, \mask
  .ifnb \more
    exchange_pairs \step, \mask, \more
  .endif
.endm

.macro transpose
    exchange_pairs 4, 0x0f0f0f0f, r0, r4, r1, r5, r2, r6, r3, r7
    exchange_pairs 2, 0x33333333, r0, r2, r1, r3, r4, r6, r5, r7
    exchange_pairs 1, 0x55555555, r0, r1, r2, r3, r4, r5, r6, r7
.endm

.macro transfer_columns instruction, base
    .set .Lat, 0
  .irp column, r0, r2, r4, r6, r1, r3, r5, r7
    \instruction \column, [\base, #.Lat]
    .set .Lat, .Lat + 4
  .endr
.endm

/* Adds the round key at lr, and moves lr past it. */
.macro add_key
    ldm     lr!, {r8-r11}
    eor     r0, r8
    eor     r1, r9
    eor     r2, r10
    eor     r3, r11
    ldm     lr!, {r8-r11}
    eor     r4, r8
    eor     r5, r9
    eor     r6, r10
    eor     r7, r11
.endm

local_function kb_aes_add_key_and_substitute
    str     lr, [sp, #RETURN]
    ldr     lr, [sp, #KEY]
    add_key
    str     lr, [sp, #KEY]
#include "crypto/aes/armv7m/sub_bytes.inc"
    ldr     pc, [sp, #RETURN]
end_function kb_aes_add_key_and_substitute

/* `to`, rotated right by `bits`, is `from` with each byte rotated right by `bits`. Uses lr. */
.macro turn_bytes to, from, bits
    and     lr, \from, #((1 << \bits) - 1) * 0x01010101
    eor     \to, \from, lr
    orr     \to, \to, lr, ror #24
.endm

/* to = base ^ from_below(plane, rows, skew). `turned` keeps the term, less its rotation. */
.macro add_from_below to, base, plane, rows, skew, turned
    .set .Lbits, 2 * \rows * \skew % 8
  .if .Lbits
    turn_bytes \turned, \plane, .Lbits
    eor     \to, \base, \turned, ror #8 * \rows + .Lbits
  .else
    eor     \to, \base, \plane, ror #8 * \rows
  .endif
.endm

/* plane = below ^ next row ^ the pair two rows down, after add_from_below has made `pair`. */
.macro finish_plane skew, plane, pair, below, turned
  .if \skew
    eor     \plane, \below, \turned, ror #8 + 2 * \skew
  .else
    eor     \plane, \below, \plane, ror #8
  .endif
    add_from_below \plane, \plane, \pair, 2, \skew, r12
.endm

.macro mix_plane skew, plane, pair, below, top
    add_from_below \pair, \plane, \plane, 1, \skew, r12
    finish_plane \skew, \plane, \pair, \below, r12
  .ifnb \top
    eor     \plane, \top
  .endif
.endm

/* As mix() in planes.c. r8 is the top plane's pair, and r10 and r11 take turns for the others. */
.macro mix_columns skew
    add_from_below r8, r7, r7, 1, \skew, r9
    mix_plane \skew, r0, r10, r8
    mix_plane \skew, r1, r11, r10, r8
    mix_plane \skew, r2, r10, r11
    mix_plane \skew, r3, r11, r10, r8
    mix_plane \skew, r4, r10, r11, r8
    mix_plane \skew, r5, r11, r10
    mix_plane \skew, r6, r10, r11
    finish_plane \skew, r7, r8, r10, r9
.endm

function kb_aes_encrypt
    push    {lr}
    push    {r1, r4-r11}
    grow    BLOCKS
    ldr     r2, [r0], #4
    add     r2, r0, r2, lsl #5
    str     r0, [sp, #KEY]
    str     r2, [sp, #LAST_KEY]
    mov     r8, r1
    transfer_columns ldr, r8
    transpose
    b       2f

1:  mix_columns 2
    bl      kb_aes_add_key_and_substitute
    mix_columns 3
    bl      kb_aes_add_key_and_substitute
    mix_columns 0
2:  bl      kb_aes_add_key_and_substitute
    mix_columns 1
    bl      kb_aes_add_key_and_substitute
    ldrd    lr, r8, [sp, #KEY]
    cmp     lr, r8
    bne     1b

    add_key
    transpose
    exchange_pairs 0, 0xff00ff00, r0, r4, r1, r5, r2, r6, r3, r7    /* the last skew */
    ldr     r8, [sp, #BLOCKS]
    transfer_columns str, r8
    shrink  BLOCKS + 4
    return  odd, {r4-r11, pc}
end_function kb_aes_encrypt
