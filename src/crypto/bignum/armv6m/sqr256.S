/* kb_sqr256(r0 product[16], r1 a[8]) for any value, in constant time: two levels of Karatsuba over
 * nine 64-bit squares. */
#include "base/kernel.inc"
#include "crypto/bignum/armv6m/karatsuba.inc"

/* r0-r3 = (r1:r0)^2. Clobbers r4-r7 and r12. With the half-limbs h0 to h3 in r0-r3, the square is
 *     (h0^2, h1^2, h2^2, h3^2) + 2^33 * (h0 h2, h1 h3) + 2^17 * (h0 h1, h0 h3 + h1 h2, h2 h3),
 * where each list is of words. */
.macro square_64
    lsrs r3, r1, #16
    uxth r2, r1
    lsrs r1, r0, #16
    uxth r0, r0
    movs r5, r0
    muls r5, r3
    movs r4, r1
    muls r4, r2
    movs r6, r2
    muls r6, r3
    adds r5, r4
    movs r4, #0
    adcs r6, r4                     /* r6:r5 = the upper words of the third list */
    movs r7, r0
    muls r7, r2
    mov r12, r7                     /* h0 h2 */
    movs r4, r0
    muls r4, r1                     /* h0 h1 */
    muls r0, r0
    muls r2, r2

    lsls r7, r4, #17
    lsrs r4, #15
    adds r0, r7
    movs r7, r1
    muls r7, r3                     /* h1 h3 */
    muls r1, r1
    muls r3, r3
    adcs r1, r4                     /* h1^2 + h0 h1 / 2^15 + 1 fits a word */
    .rept 2
        mov r4, r12
        adds r1, r4
        adcs r2, r7
        movs r4, #0
        adcs r3, r4
    .endr
    lsls r4, r5, #17
    lsrs r5, #15
    lsls r7, r6, #17
    lsrs r6, #15
    orrs r5, r7
    adds r1, r4
    adcs r2, r5
    adcs r3, r6
.endm

/* Squares r0-r3: the lower half goes to r4's address, the upper to r0-r3, and r7 points past
 * the lower. Clobbers r4-r12. The formula is that of karatsuba.inc with B = 2^64. */
local_function square_128
    push {r0-r4}
    subs r0, r2
    sbcs r1, r3
    sbcs r2, r2
    eors r0, r2
    eors r1, r2
    subs r0, r2
    sbcs r1, r2
    square_64
    mov r8, r0
    mov r9, r1
    mov r10, r2
    mov r11, r3
    pop {r0}
    pop {r1}
    square_64
    pop {r4}
    pop {r5}
    push {r3}
    push {r0-r2}
    movs r0, r4
    movs r1, r5
    square_64
    pop {r4}
    pop {r5-r7}

    adds r0, r6                     /* r4, r5, r0-r3 = low + B * high */
    adcs r1, r7
    movs r6, #0
    adcs r2, r6
    adcs r3, r6
    pop {r7}
    stm r7!, {r4, r5}
    adds r4, r0
    adcs r5, r1
    adcs r0, r2
    adcs r1, r3
    adcs r2, r6
    adcs r3, r6
    mov r6, r8
    subs r4, r6
    mov r6, r9
    sbcs r5, r6
    mov r6, r10
    sbcs r0, r6
    mov r6, r11
    sbcs r1, r6
    movs r6, #0
    sbcs r2, r6
    sbcs r3, r6
    stm r7!, {r4, r5}
    bx lr
end_function square_128

function kb_sqr256
    enter
    movs r7, r1
    distance_of_halves
    add r4, sp, #MIDDLE
    bl square_128
    stm r7!, {r0-r3}
    ldr r0, [sp, #ARG_A]
    ldm r0, {r0-r3}
    add r4, sp, #LOW
    bl square_128
    stm r7!, {r0-r3}
    ldr r0, [sp, #ARG_A]
    adds r0, #16
    ldm r0, {r0-r3}
    add r4, sp, #HIGH
    bl square_128
    recombine 0
    leave
end_function kb_sqr256
