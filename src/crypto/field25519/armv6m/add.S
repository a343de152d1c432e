/* kb_field_add and kb_field_subtract(r0 = result, r1 = a, r2 = b), in constant time.
 *
 * A first pass makes the plain sum or difference. Its bits from 255 up then go to the bottom as a
 * multiple of 19, in a second pass that cannot leave the top word. */
#include "base/kernel.inc"

/* Stores words 0 to 5, and leaves words 6 and 7 in r5 and r6. */
.macro first_pass first, next
    push    {lr}
    push    {r4-r6}
    .irp operation, \first, \next, \next
    ldmia   r1!, {r3, r4}
    ldmia   r2!, {r5, r6}
    \operation r3, r5
    \next   r4, r6
    stmia   r0!, {r3, r4}
    .endr
    ldmia   r1!, {r5, r6}
    ldmia   r2!, {r3, r4}
    \next   r5, r3
    \next   r6, r4
.endm

/* Adds or subtracts r2 r3, and returns. */
.macro second_pass first, next
    muls    r2, r3
    subs    r0, #24
    movs    r1, r0
    ldmia   r1!, {r3, r4}
    \first  r3, r2
    movs    r2, #0
    .rept 2
    \next   r4, r2
    stmia   r0!, {r3, r4}
    ldmia   r1!, {r3, r4}
    \next   r3, r2
    .endr
    .irp word, r4, r5, r6
    \next   \word, r2
    .endr
    stmia   r0!, {r3-r6}
    return  even, {r4-r6, pc}
.endm

function kb_field_add
    first_pass adds, adcs
    movs    r2, #0
    adcs    r2, r2
    adds    r6, r6
    adcs    r2, r2
    lsrs    r6, #1
    movs    r3, #19
    second_pass adds, adcs
end_function kb_field_add

/* Bit 255 is left set, for the second pass to borrow from. */
function kb_field_subtract
    first_pass subs, sbcs
    sbcs    r2, r2
    adds    r6, r6
    adcs    r2, r2
    movs    r3, #1
    adds    r6, r3
    rors    r6, r3
    subs    r2, r3, r2
    movs    r3, #19
    second_pass subs, sbcs
end_function kb_field_subtract
