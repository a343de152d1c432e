/* kb_mont_mul_in(r0 result, r1 a, r2 b, r3 modulus, [sp] scratch). Both rows of a turn share one
 * pass over the window.
 *
 * r0 the window   r1, r3 the ends of a and n   r2 b   r4 minus the size of a number in bytes
 * r5 an index from r4 up to 0   r6, r7 a limb of the window and of a factor
 * r8, r9 the rows' factors   r10, r11 their carries   r12 the bit above the window   lr -1/n */
#include "base/kernel.inc"

/* callee(r6, r1, r7, r4): the result, a number, n and the count. */
.macro call_with_modulus callee
    movs r0, r6
    movs r2, r7
    movs r3, r4
    bl \callee
.endm

function kb_mont_mul_in
    push {r4-r11, lr}
    push {r0}
    ldr r0, [sp, #40]
    ldm r3, {r3, r4, lr}
    lsls r4, #2
    add r1, r4
    add r3, r4
    adds r5, r2, r4
    push {r5}                       /* the end of b */
    movs r5, r4
    negs r4, r4
    mov r12, #0
1:  subs r5, #4
    str r12, [r0, r5]
    bne 1b

2:  ldr r8, [r2], #4
    ldr r6, [r0]
    ldr r7, [r1, r4]
    mla r6, r7, r8, r6
    mul r9, r6, lr
    umull r10, r11, r5, r5          /* zero */
    movs r5, r4
3:  ldr r6, [r0]
    ldr r7, [r1, r5]
    umaal r6, r10, r7, r8
    ldr r7, [r3, r5]
    umaal r6, r11, r7, r9
    str r6, [r0], #4
    adds r5, #4
    bne 3b
    movs r6, #1
    umaal r10, r12, r11, r6
    str r10, [r0], #4
    ldr r6, [sp]
    add r0, r4
    cmp r2, r6
    bne 2b

    pop {r1}
    ldr r6, [sp]                    /* the result */
    adds r7, r3, r4
    negs r4, r4
    lsrs r4, #2
    mov r5, r12
    movs r1, r0
    call_with_modulus kb_limbs_sub
    cmp r0, r5
    bls 4f
    movs r1, r6
    call_with_modulus kb_limbs_add
4:  return even, {r3-r11, pc}
end_function kb_mont_mul_in
