/* Rows of 16 x 16-bit products. The only multiply is 32 x 32 -> 32, but it keeps the carry flag, so
 * the products of one half-limb with the low (or the high) halves of four limbs, which lie exactly
 * one word apart, go into a sum through a single carry chain.
 *
 * r0-r3 the sum's window   r4 scratch   r5 the half-limb   r7 where half-limbs are read
 * r8-r10, r6 the four low halves   r11, r12, lr, [sp, #SPARE] the four high halves */

/* Takes the four limbs in r0-r3 apart. */
.macro split_limbs
    split_limb r0, r8, r11
    split_limb r1, r9, r12
    split_limb r2, r10, lr
    uxth r6, r3
    lsrs r3, #16
    str r3, [sp, #SPARE]
.endm

.macro split_limb limb, low, high
    uxth r4, \limb
    mov \low, r4
    lsrs \limb, #16
    mov \high, \limb
.endm

.macro add_product add, word, half
    mov r4, \half
    muls r4, r5
    \add \word, r4
.endm

/* Window += the low halves * the half-limb at r7 + offset. */
.macro low_row offset, w0, w1, w2, w3, first=adds
    ldrh r5, [r7, #\offset]
    add_product \first, \w0, r8
    add_product adcs, \w1, r9
    add_product adcs, \w2, r10
    muls r5, r6
    adcs \w3, r5
.endm

.macro high_row offset, w0, w1, w2, w3, first=adds
    ldrh r5, [r7, #\offset]
    add_product \first, \w0, r11
    add_product adcs, \w1, r12
    add_product adcs, \w2, lr
    ldr r4, [sp, #SPARE]
    muls r4, r5
    adcs \w3, r4
.endm

/* word = the carry flag. A product is at most 2^32 - 2^17 + 1, so the next row's last addition,
 * into this word, carries nothing out. */
.macro take_carry word
    movs \word, #0
    adcs \word, \word
.endm
