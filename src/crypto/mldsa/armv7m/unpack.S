/* kb_mldsa_unpack_z18 and z20 (r0 z, r1 bytes, r2 bound). Reads one byte before `bytes`.
 *
 * A field u = gamma1 - z is out of range just if u + beta, which wraps, is at most 2 beta. The sum
 * is formed at the top of a word, where the bits below the field do no harm.
 *
 * r2 beta and r3 2 beta + 1, both at the top; r4-r11 eight fields, r12 gamma1 + beta, lr the end. */
#include "base/kernel.inc"

#define FIELDS r4, r5, r6, r7, r8, r9, r10, r11

.macro unpack bits
function kb_mldsa_unpack_z\bits
    push {r4-r11, lr}
    add lr, r0, #1024
    rsb r2, r2, #1 << (\bits - 1)
    add r12, r2, #1 << (\bits - 1)
    lsls r2, #32 - \bits
    mov r3, #1 << (32 - \bits)
    add r3, r3, r2, lsl #1
1:  .set .Lend, 0
.irp field, FIELDS
    .set .Lend, .Lend + \bits
    ldr \field, [r1, #(.Lend + 7) / 8 - 4]
.endr
    .set .Lend, 0
.irp field, FIELDS
    .set .Lend, .Lend + \bits
    add \field, r2, \field, lsl #-.Lend & 7
.endr
    cmp r4, r3
    ittt hs
    cmphs r5, r3
    cmphs r6, r3
    cmphs r7, r3
    itttt hs
    cmphs r8, r3
    cmphs r9, r3
    cmphs r10, r3
    cmphs r11, r3
    blo 2f
.irp field, FIELDS
    sub \field, r12, \field, lsr #32 - \bits
    str \field, [r0], #4
.endr
    adds r1, #\bits
    cmp r0, lr
    bne 1b
    movs r0, #1
    return odd, {r4-r11, pc}
2:  movs r0, #0
    return odd, {r4-r11, pc}
end_function kb_mldsa_unpack_z\bits
.endm

unpack 18
unpack 20
