/* memory.c without a stack frame, so that there is no return to guard. Sizes are compared as signed
 * numbers, so that a skipped instruction cannot start an endless run. */
#include "base/kernel.inc"

/* Down from the end: bytes until what is left is whole, aligned words, of which ip has the size. */
function memcpy
    movs    r3, r0
    orrs    r3, r1
    lsls    r3, #30
    beq     1f
    movs    r3, #0
    b       2f
1:  lsrs    r3, r2, #2
    lsls    r3, #2
2:  mov     ip, r3
    b       4f
3:  subs    r2, #1
    ldrb    r3, [r1, r2]
    strb    r3, [r0, r2]
4:  cmp     r2, ip
    bgt     3b
    b       6f
5:  ldr     r3, [r1, r2]
    str     r3, [r0, r2]
6:  subs    r2, #4
    bge     5b
    bx      lr
    udf     #0
end_function memcpy

function memset
    b       2f
1:  strb    r1, [r0, r2]
2:  subs    r2, #1
    bge     1b
    bx      lr
    udf     #0
end_function memset

/* Words while they are aligned and equal, and then bytes. ip is the end of the left side. */
function memcmp
    adds    r2, r0
    mov     ip, r2
    movs    r3, r0
    orrs    r3, r1
    lsls    r3, #30
    bne     2f
1:  adds    r2, r0, #4
    cmp     r2, ip
    bhi     2f
    ldm     r0!, {r2}
    ldm     r1!, {r3}
    cmp     r2, r3
    beq     1b
    subs    r0, #4
    subs    r1, #4
2:  movs    r2, #0
    cmp     r0, ip
    bhs     3f
    ldrb    r2, [r0]
    ldrb    r3, [r1]
    adds    r0, #1
    adds    r1, #1
    subs    r2, r3
    beq     2b
3:  movs    r0, r2
    bx      lr
    udf     #0
end_function memcmp

#include "base/eabi_memory.inc"
