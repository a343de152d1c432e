/* kb_field_add and kb_field_subtract(r0 = result, r1 = a, r2 = b), in constant time.
 *
 * A first pass makes the plain sum or difference in r1, r3 to r8 and r12. Its bits from 255 up then
 * go to the bottom as a multiple of 19, in a second pass that cannot leave the top word. */
#include "base/kernel.inc"

.macro first_pass first, next
    push    {r4-r9, lr}
    ldm     r1, {r1, r3-r8, r12}
    ldrd    r9, lr, [r2], #8
    \first  r1, r9
    \next   r3, lr
    ldrd    r9, lr, [r2], #8
    \next   r4, r9
    \next   r5, lr
    ldrd    r9, lr, [r2], #8
    \next   r6, r9
    \next   r7, lr
    ldrd    r9, lr, [r2]
    \next   r8, r9
    \next   r12, lr
.endm

/* Adds or subtracts 19 r2, and returns. */
.macro second_pass first, next
    mov     lr, #19
    mul     r2, r2, lr
    \first  r1, r2
    .irp word, r3, r4, r5, r6, r7, r8, r12
    \next   \word, \word, #0
    .endr
    stm     r0, {r1, r3-r8, r12}
    return  odd, {r4-r9, pc}
.endm

function kb_field_add
    first_pass adds, adcs
    lsr     r2, r12, #31
    it      cs
    addcs   r2, #2
    bic     r12, r12, #1 << 31
    second_pass adds, adcs
end_function kb_field_add

/* Bit 255 is left set, for the second pass to borrow from. */
function kb_field_subtract
    first_pass subs, sbcs
    sbcs    r2, r2
    lsls    r9, r12, #1
    adcs    r2, r2
    rsb     r2, r2, #1
    orr     r12, r12, #1 << 31
    second_pass subs, sbcs
end_function kb_field_subtract
