/* kb_mldsa_pack_high_bits16 and 44 (r0 w), for any coefficients. As in field.h, the high bits come
 * from the fractional part of x / q, here 513 x + (x REMAINDER >> 32), which is off by less than 2.
 *
 * r0 reads, r1 writes, r2 the bits so far, r3 scratch, r4-r7 coefficients, r8 513, r9 REMAINDER,
 * r10 half a cell, r12 the end, lr the number of cells. */
#include "base/kernel.inc"

#define REMAINDER -2145647103 /* (2^32 / q - 513) 2^32 */

.macro enter cells
    push {lr}
    push {r4-r10}
    mov r1, r0
    add r12, r0, #1024
    movw r8, #513
    ldr r9, =REMAINDER
    ldr r10, =0x80000000 / \cells
.endm

/* r3 = the fraction, plus half a cell so that truncation rounds. */
.macro fraction x
    mla r3, \x, r8, r10
    smmla r3, \x, r9, r3
.endm

.macro leave
    cmp r0, r12
    bne 1b
    return even, {r4-r10, pc}
    .ltorg
.endm

function kb_mldsa_pack_high_bits16
    enter 16
1:
.rept 2 /* eight shifts push out whatever r2 held */
    ldm r0!, {r4-r7}
.irp x, r4, r5, r6, r7
    fraction \x
    and r3, #0xf0000000
    orr r2, r3, r2, lsr #4
.endr
.endr
    str r2, [r1], #4
    leave
end_function kb_mldsa_pack_high_bits16

function kb_mldsa_pack_high_bits44
    enter 44
    mov lr, #44
1:  ldm r0!, {r4-r7}
    fraction r7
    umull r7, r2, r3, lr
.irp x, r6, r5, r4
    fraction \x
    umull \x, r3, r3, lr
    orr r2, r3, r2, lsl #6
.endr
    str r2, [r1], #3
    leave
end_function kb_mldsa_pack_high_bits44
