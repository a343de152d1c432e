/* kb_mul256(r0 product[16], r1 a[8], r2 b[8]) for any values, in constant time: one level of
 * Karatsuba over three 128-bit products. halves.inc lists the registers. */
#include "base/kernel.inc"
#include "crypto/bignum/armv6m/halves.inc"
#include "crypto/bignum/armv6m/karatsuba.inc"

    .equ SPARE, 0

/* r0-r3 times the four limbs at r7. The lower half goes to the 32 bytes at sp, the upper to r0-r3.
 * As a call it costs 2%, and saves a kilobyte. */
local_function product_128
    uxth r6, r3
    lsrs r3, #16
    push {lr}
    push {r3}
    split_lower_limbs
    multiply_128 8
    return odd, {r4, pc} /* the caller has an odd frame */
end_function product_128

/* The frame grows by one product at a time, from MIDDLE down. */
function kb_mul256
    enter (LOCALS-MIDDLE)
    mov r8, r1
    movs r7, r2
    distance_of_halves
    mvns r5, r4
    store_quarter DISTANCE - MIDDLE
    mov r9, r5
    mov r7, r8
    distance_of_halves
    mov r5, r9
    eors r4, r5
    str r4, [sp, #NEGATE - MIDDLE]
    add r7, sp, #DISTANCE - MIDDLE
    bl product_128
    store_quarter 16

    grow MIDDLE - LOW
    ldr r0, [sp, #ARG_A - LOW]
    ldr r7, [sp, #ARG_B - LOW]
    ldm r0, {r0-r3}
    bl product_128
    store_quarter 16

    grow LOW - HIGH
    ldr r0, [sp, #ARG_A]
    ldr r7, [sp, #ARG_B]
    adds r0, #16
    adds r7, #16
    ldm r0, {r0-r3}
    bl product_128
    recombine 1
    leave
end_function kb_mul256
