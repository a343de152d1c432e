/* Sums, differences and halves modulo p, as field.h describes them: r0 is the result, r1 and r2
 * are the operands. Four limbs at a time are in r4-r7. No branches. */
#include "crypto/p256/armv6m/field.inc"

/* r4-r7 = the operands' low halves, combined. Moves the result's address to r12. */
.macro low_halves first, next
    mov     r12, r0
    ldm     r1!, {r4-r7}
    ldm     r2!, {r0, r3}
    \first  r4, r0
    \next   r5, r3
    ldm     r2!, {r0, r3}
    \next   r6, r0
    \next   r7, r3
.endm

.macro store_low_half
    mov     r0, r12
    stm     r0!, {r4-r7}
.endm

.macro high_halves first, next
    ldm     r1!, {r4-r7}
    ldm     r2, {r0-r3}
    \first  r4, r0
    \next   r5, r1
    \next   r6, r2
    \next   r7, r3
.endm

/* a + b - p, where -p = 1 - 2^96 - 2^192 + 2^224 - 2^256. */
function kb_p256_add
    push    {r4-r7, lr}
    low_halves adds, adcs
    sbcs    r3, r3
    movs    r0, #0
    adds    r4, #1
    adcs    r5, r0
    adcs    r6, r0
    sbcs    r7, r0
    adcs    r3, r0
    mov     lr, r3                  /* the low half's carry, from -1 to 1 */
    store_low_half

    high_halves adds, adcs
    sbcs    r0, r0
    mov     r1, lr
    asrs    r2, r1, #31
    subs    r3, r2, #1
    adds    r4, r1
    adcs    r5, r2
    adcs    r6, r3
    movs    r1, #0
    adcs    r7, r1
    adcs    r0, r1
    mov     r1, r12
    correct_and_store
    return  odd, {r4-r7, pc}
end_function kb_p256_add

function kb_p256_sub
    push    {r4-r7, lr}
    low_halves subs, sbcs
    store_low_half
    high_halves sbcs, sbcs
    sbcs    r0, r0
    mov     r1, r12
    correct_and_store
    return  odd, {r4-r7, pc}
end_function kb_p256_sub

/* Shifts a list of limbs right by one bit, all but the last. */
.macro shift_right scratch, low, high, rest:vararg
    lsrs    \low, #1
    lsls    \scratch, \high, #31
    orrs    \low, \scratch
  .ifnb \rest
    shift_right \scratch, \high, \rest
  .endif
.endm

/* a >> 1, plus (p + 1) / 2 = 2^95 + 2^191 + 2^223 + (2^31 - 1) 2^224 if a is odd. */
function kb_p256_half
    push    {r4-r7, lr}
    ldm     r1!, {r2, r3}
    ldr     r4, [r1]
    lsls    r5, r2, #31
    mov     r12, r5
    shift_right r5, r2, r3, r4
    stm     r0!, {r2, r3}
    ldm     r1!, {r2-r7}
    shift_right r1, r2, r3, r4, r5, r6, r7
    lsrs    r7, #1

    mov     r1, r12
    asrs    r1, #31
    lsrs    r1, #1
    adds    r7, r1
    mov     r1, r12
    adds    r2, r1
    movs    r1, #0
    adcs    r3, r1
    adcs    r4, r1
    mov     r1, r12
    adcs    r5, r1
    adcs    r6, r1
    movs    r1, #0
    adcs    r7, r1
    stm     r0!, {r2-r7}
    return  odd, {r4-r7, pc}
end_function kb_p256_half
