/* kb_rsa_strip(r0 sum, r1 block[4], r2 stream, r3 count), four limbs of the stream at a time.
 * bignum's halves.inc lists the registers. */
#include "base/kernel.inc"
#include "crypto/bignum/armv6m/frame.inc"
#include "crypto/bignum/armv6m/halves.inc"

    .equ PRODUCT, 0
    .equ CARRIED, 32  /* four limbs */
    .equ SPARE, 48
    .equ LAST_LOW, 52 /* the half-limb that multiply_128 wants in r6 */
    .equ END, 56
    .equ LOCALS, 60
    .equ SUM, LOCALS
    .equ BLOCK, LOCALS + 4
    .equ STREAM, LOCALS + 8

/* r0-r3 += the flag and r6, which stay below 2^128 as the upper half of a product. */
.macro absorb_carries
    movs r4, #0
    adcs r0, r6
    .irp limb, r1, r2, r3
        adcs \limb, r4
    .endr
.endm

function kb_rsa_strip
    mov r12, r3
    enter
    mov r3, r12
    lsls r3, #2
    adds r3, r2
    str r3, [sp, #END]
    movs r7, r2
    ldm r1, {r0-r3}
    split_limbs
    str r6, [sp, #LAST_LOW]
    .irp limb, r0, r1, r2, r3
        movs \limb, #0
    .endr

1:  store_quarter CARRIED
    multiply_128 PRODUCT
    store_quarter PRODUCT + 16
    load_quarter PRODUCT
    add r4, sp, #CARRIED
    ldm r4, {r4-r7}
    adds r0, r4
    adcs r1, r5
    adcs r2, r6
    adcs r3, r7
    take_carry r6
    ldr r7, [sp, #SUM]
    ldm r7!, {r4, r5}
    adds r0, r4
    adcs r1, r5
    ldr r4, [r7]
    ldr r5, [r7, #4]
    adcs r2, r4
    adcs r3, r5
    ldr r7, [sp, #SUM]
    stm r7!, {r0-r3}
    str r7, [sp, #SUM]
    load_quarter PRODUCT + 16
    absorb_carries

    ldr r6, [sp, #LAST_LOW]
    ldr r7, [sp, #STREAM]
    ldr r4, [sp, #END]
    adds r7, #16
    str r7, [sp, #STREAM]
    cmp r7, r4
    beq 2f
    b 1b
2:  ldr r4, [sp, #BLOCK]
    stm r4!, {r0-r3}
    leave
end_function kb_rsa_strip
