/* kb_mul256(r0 product[16], r1 a[8], r2 b[8]) for any values, in constant time: one level of
 * Karatsuba over three 128-bit products. halves.inc lists the registers. */
#include "base/kernel.inc"
#include "crypto/bignum/armv6m/halves.inc"
#include "crypto/bignum/armv6m/karatsuba.inc"

/* word = (word << 16) | (below >> 16) */
.macro shift_in word, below
    lsls \word, #16
    lsrs r5, \below, #16
    orrs \word, r5
.endm

/* The products of a low with a high half, for limb `j` of the second factor. */
.macro mixed_step j, w0, w1, w2, w3
    low_row 4 * \j + 2, \w0, \w1, \w2, \w3
    high_row 4 * \j, \w0, \w1, \w2, \w3
.endm

/* The products of like halves, likewise. Stores the word that is then complete. */
.macro like_step out, j, w0, w1, w2, w3
    low_row 4 * \j, \w0, \w1, \w2, \w3
    retire \out + 4 * \j, \w0
    high_row 4 * \j + 2, \w1, \w2, \w3, \w0
.endm

.macro retire offset, word
    str \word, [sp, #\offset]
    take_carry \word
.endm

/* r0-r3 times the four limbs at r7: the lower half goes to sp + out, the upper to r0-r3. The mixed
 * products are summed first, and that sum, moved up 16 bits, is where the like ones start from. */
.macro multiply_128 out
    split_limbs
    ldrh r3, [r7, #2]
    mov r0, r8
    mov r1, r9
    mov r2, r10
    .irp word, r0, r1, r2
        muls \word, r3
    .endr
    muls r3, r6
    high_row 0, r0, r1, r2, r3
    retire \out, r0
    mixed_step 1, r1, r2, r3, r0
    retire \out + 4, r1
    mixed_step 2, r2, r3, r0, r1
    retire \out + 8, r2
    mixed_step 3, r3, r0, r1, r2

    take_carry r4
    shift_in r4, r2
    shift_in r2, r1
    shift_in r1, r0
    shift_in r0, r3
    add r5, sp, #\out + 16
    stm r5!, {r0-r2, r4}
    add r0, sp, #\out
    ldm r0, {r0-r2}
    shift_in r3, r2
    shift_in r2, r1
    shift_in r1, r0
    lsls r0, #16

    like_step \out, 0, r0, r1, r2, r3
    like_step \out, 1, r1, r2, r3, r0
    like_step \out, 2, r2, r3, r0, r1
    like_step \out, 3, r3, r0, r1, r2
    add r4, sp, #\out + 16
    ldm r4, {r4-r7}
    adds r0, r4
    adcs r1, r5
    adcs r2, r6
    adcs r3, r7
.endm

.macro store_quarter offset
    add r4, sp, #\offset
    stm r4!, {r0-r3}
.endm

function kb_mul256
    enter
    mov r8, r1
    movs r7, r2
    distance_of_halves
    mvns r5, r4
    store_quarter LOW
    mov r9, r5
    mov r7, r8
    distance_of_halves
    mov r5, r9
    eors r4, r5
    str r4, [sp, #NEGATE]
    add r7, sp, #LOW
    multiply_128 MIDDLE
    store_quarter MIDDLE + 16

    ldr r0, [sp, #ARG_A]
    ldr r7, [sp, #ARG_B]
    ldm r0, {r0-r3}
    multiply_128 LOW
    store_quarter LOW + 16

    ldr r0, [sp, #ARG_A]
    ldr r7, [sp, #ARG_B]
    adds r0, #16
    adds r7, #16
    ldm r0, {r0-r3}
    multiply_128 HIGH
    recombine 1
    leave
end_function kb_mul256
