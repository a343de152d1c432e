/* kb_mldsa_pack_high_bits16 and 44 (r0 w), for any coefficients. As in field.h, the high bits come
 * from the fractional part of x / q. Here x is reduced first, and then multiplied by
 * 2^32 / q = 512 + 1/2 + REMAINDER / 2^26, which is off by less than 2.
 *
 * r0 reads, r1 writes, r2 the bits so far, r3 a coefficient, r4 and r5 scratch, r6 REMAINDER, r7 q,
 * r12 the end, lr half a cell. */
#include "base/kernel.inc"

#define Q         8380417
#define REMAINDER 28696

.macro enter cells
    push {r4-r7, lr}
    movs r1, r0
    ldr r3, =1024
    adds r3, r0
    mov r12, r3
    ldr r3, =0x80000000 / \cells
    mov lr, r3
    ldr r6, =REMAINDER
    ldr r7, =Q
.endm

/* r3 = the next coefficient's fraction, plus half a cell so that truncation rounds. */
.macro next_fraction
    ldm r0!, {r3}
    asrs r4, r3, #23
    muls r4, r7
    subs r3, r4
    asrs r4, r3, #8
    muls r4, r6
    asrs r4, #17
    adds r4, r3
    asrs r4, #1
    lsls r3, #9
    adds r3, r4
    add r3, lr
.endm

.macro leave
    cmp r0, r12
    bne 1b
    return odd, {r4-r7, pc}
    .ltorg
.endm

function kb_mldsa_pack_high_bits16
    enter 16
1:  next_fraction
    lsrs r2, r3, #28
.irp shift, 4, 8, 12
    next_fraction
    lsrs r3, #28
    lsls r3, #\shift
    orrs r2, r3
.endr
    strh r2, [r1]
    adds r1, #2
    leave
end_function kb_mldsa_pack_high_bits16

function kb_mldsa_pack_high_bits44
    enter 44
    movs r5, #44
1:  movs r2, #0
.irp shift, 0, 6, 12, 18
    next_fraction
    uxth r4, r3
    muls r4, r5
    lsrs r4, #16
    lsrs r3, #16
    muls r3, r5
    adds r3, r4
    lsrs r3, #16
    lsls r3, #\shift
    orrs r2, r3
.endr
.irp byte, 0, 1, 2
    strb r2, [r1, #\byte]
    lsrs r2, #8
.endr
    adds r1, #3
    leave
end_function kb_mldsa_pack_high_bits44
