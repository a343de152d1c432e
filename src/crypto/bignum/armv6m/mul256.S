/* kb_mul256(r0 product[16], r1 a[8], r2 b[8]) for any values, in constant time: one level of
 * Karatsuba over three 128-bit products. halves.inc lists the registers. */
#include "base/kernel.inc"
#include "crypto/bignum/armv6m/halves.inc"
#include "crypto/bignum/armv6m/karatsuba.inc"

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
    split_limbs
    multiply_128 MIDDLE
    store_quarter MIDDLE + 16

    ldr r0, [sp, #ARG_A]
    ldr r7, [sp, #ARG_B]
    ldm r0, {r0-r3}
    split_limbs
    multiply_128 LOW
    store_quarter LOW + 16

    ldr r0, [sp, #ARG_A]
    ldr r7, [sp, #ARG_B]
    adds r0, #16
    adds r7, #16
    ldm r0, {r0-r3}
    split_limbs
    multiply_128 HIGH
    recombine 1
    leave
end_function kb_mul256
