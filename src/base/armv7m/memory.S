/* memory.c in about the same flash, but sixteen bytes at a time where the addresses are aligned:
 * an update copies every byte once and compares it twice.
 *
 * Sizes are compared as signed numbers, so that a skipped instruction cannot start an endless run.
 * Nothing here returns through the stack, and each list has an odd length, as kernel.inc asks. */
#include "base/kernel.inc"

function memcpy
    push    {r0, r4-r7}
    orr     r3, r0, r1
    lsls    r3, #30
    beq     2f
    b       4f
1:  ldm     r1!, {r3-r6}
    stm     r0!, {r3-r6}
2:  subs    r2, #16
    bge     1b
    adds    r2, #16
4:  cbz     r2, 5f
    mov     r4, r2
3:  subs    r2, #1
    cmp     r2, r4                  /* or one skip would write a byte past the end */
    itt     lo
    ldrblo  r3, [r1, r2]
    strblo  r3, [r0, r2]
    cmp     r2, #0
    bgt     3b
5:  pop     {r0, r4-r7}
    bx      lr
end_function memcpy

/* Down from the end: words if both ends are aligned, and bytes until they are. */
function memset
    uxtb    r1, r1
    mov     r3, #0x01010101
    muls    r1, r3
    b       3f
1:  orr     r3, r0, r2
    lsls    r3, #30
    beq     2f
    subs    r2, #1
    strb    r1, [r0, r2]
3:  cmp     r2, #0
    bgt     1b
    bx      lr
2:  subs    r2, #4
    str     r1, [r0, r2]
    bgt     2b
    bx      lr
end_function memset

function memcmp
    push    {r4-r10}
    orr     r3, r0, r1
    lsls    r3, #30
    bne     3f
1:  subs    r2, #16
    blt     2f
    ldm     r0!, {r3-r6}
    ldm     r1!, {r7-r9, r12}
    cmp     r3, r7
    ittt    eq
    cmpeq   r4, r8
    cmpeq   r5, r9
    cmpeq   r6, r12
    beq     1b
    subs    r0, #16
    subs    r1, #16
2:  adds    r2, #16
3:  movs    r3, #0
4:  subs    r2, #1
    blt     5f
    ldrb    r3, [r0], #1
    ldrb    r4, [r1], #1
    subs    r3, r4
    beq     4b
5:  movs    r0, r3
    pop     {r4-r10}
    bx      lr
end_function memcmp

#include "base/eabi_memory.inc"
