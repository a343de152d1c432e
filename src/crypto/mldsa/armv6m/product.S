/* kb_mldsa_product5, 6 and 8 (r0 w, r1 row, r2 vector), with the ranges of poly.h, from products of
 * 32 bits. With a = 2^16 ah + al and v = 2^13 vh + vl, four sums cover the row:
 *
 *   r6 = al v and r7 = ah v, modulo 2^32;  r8 = al vh and r9 = ah vh, which fit as |v| < 2^25.
 *
 * r1 the row, r2 the vector, r0 al, r3 ah, r4 v, r5 scratch, r10 the place in w, r11 its end,
 * r12 1024, lr the end of the group's first three words. */
#include "base/kernel.inc"

#define Q_INVERSE 58728449

.macro sum register, term, first
.if \first
    mov \register, \term
.else
    add \register, \term
.endif
.endm

.macro entry first
    ldr r4, [r2]
    add r2, r12
    asrs r5, r4, #13
    muls r5, r0
    sum r8, r5, \first
    asrs r5, r4, #13
    muls r5, r3
    sum r9, r5, \first
    muls r0, r4
    sum r6, r0, \first
    muls r3, r4
    sum r7, r3, \first
.endm

/* Stores (sum - m q) / 2^32, where m makes that an integer. Eight times it is worked out from
 * shifted parts, whose truncations add up to between -4 and 2. */
.macro reduce_and_store entries
    lsls r0, r7, #16
    adds r0, r6
    ldr r3, =Q_INVERSE
    muls r0, r3 /* m */
    mov r3, r8
    lsls r4, r3, #13
    subs r6, r4 /* al vl */
    lsrs r6, #29
    asrs r3, #16
    adds r6, r3
    mov r3, r9
    lsls r4, r3, #13
    subs r7, r4 /* ah vl */
    lsrs r7, #13
    adds r6, r7
    adds r6, r3
    asrs r3, r0, #6 /* q / 2^29 = 2^-6 - 2^-16 + 2^-29 */
    subs r6, r3
    asrs r3, r0, #16
    adds r6, r3
    asrs r3, r0, #29
    subs r6, r3
    adds r6, #4
    asrs r6, #3
    mov r0, r10
    stm r0!, {r6}
    mov r10, r0
    ldr r3, =1024 * \entries - 4
    subs r2, r3
.endm

/* A coefficient that is a whole word. A load reaches 62 bytes, so r1 moves on after five entries;
 * it ends at the next word. */
.macro whole_word entries
.irp index, 0, 1, 2, 3, 4, 5, 6, 7
.if \index < \entries
.if \index == 5
    adds r1, #60
.endif
    ldrh r0, [r1, #\index % 5 * 12]
    ldrh r3, [r1, #\index % 5 * 12 + 2]
    entry (\index == 0)
.endif
.endr
.if \entries > 5
    subs r1, #56
.else
    adds r1, #4
.endif
.endm

/* The coefficient in the three low bytes. r1 starts past the first entry's words, and ends at the
 * next group. */
.macro low_bytes entries
    subs r1, #12
.irp index, 0, 1, 2, 3, 4, 5, 6, 7
.if \index < \entries
    ldrb r0, [r1, #\index % 2 * 12]
    ldrb r5, [r1, #\index % 2 * 12 + 4]
    ldrb r3, [r1, #\index % 2 * 12 + 8]
.if \index % 2 || \index == \entries - 1
    adds r1, #\index % 2 * 12 + 12
.endif
    lsls r5, #8
    adds r0, r5
    entry (\index == 0)
.endif
.endr
.endm

.macro product entries
function kb_mldsa_product\entries
    push {r4-r7, lr}
    mov r4, r8
    mov r5, r9
    mov r6, r10
    mov r7, r11
    push {r7}
    push {r4-r6}
    ldr r3, =1024
    mov r12, r3
    mov r10, r0
    adds r0, r3
    mov r11, r0
1:  movs r3, #12
    adds r3, r1
    mov lr, r3
2:  whole_word \entries
    reduce_and_store \entries
    cmp r1, lr
    beq 3f
    b 2b
3:  low_bytes \entries
    reduce_and_store \entries
    cmp r10, r11
    beq 4f
    b 1b
4:  pop {r4}
    pop {r5-r7}
    mov r8, r4
    mov r9, r5
    mov r10, r6
    mov r11, r7
    return odd, {r4-r7, pc}
    .ltorg
end_function kb_mldsa_product\entries
.endm

product 5
product 6
product 8
