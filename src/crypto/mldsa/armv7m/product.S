/* kb_mldsa_product5, 6 and 8 (r0 w, r1 row, r2 vector), with the ranges of poly.h. Four sums of 64
 * bits stay in registers while the row's entries go by, and are reduced once.
 *
 * r1 the row, r2 the vector, r0 and r3-r5 scratch, r6-r12 and lr the sums. The stack holds q,
 * -1 / q, the place in w and the last such place. */
#include "base/kernel.inc"

#define Q               8380417
#define MINUS_Q_INVERSE -58728449

/* Adds one entry's four products. `multiply` is smull for the first entry. */
.macro entry multiply, index, offset
    ldr r0, [r1, #12 * \index]
    ldr r3, [r1, #12 * \index + 4]
    ldr r4, [r2, #\offset]
    ldr r5, [r2, #\offset + 4]
    \multiply r6, r7, r0, r4
    \multiply r8, r9, r3, r5
    uxtb r0, r0
    bfi r0, r3, #8, #8
    ldr r3, [r1, #12 * \index + 8]
    ldr r4, [r2, #\offset + 8]
    ldr r5, [r2, #\offset + 12]
    bfi r0, r3, #16, #8
    \multiply r10, r11, r3, r4
    \multiply r12, lr, r0, r5
.endm

.macro reduce low, high
    mul r5, \low, r3
    smlal \low, \high, r5, r0
.endm

.macro product entries
function kb_mldsa_product\entries
    push {r4-r11, lr}
    ldr r3, =Q
    ldr r4, =MINUS_Q_INVERSE
    mov r5, r0
    add r6, r0, #1024 - 16
    push {r6}
    push {r3-r5}
1:  entry smull, 0, 0
.irp index, 1, 2, 3, 4, 5, 6, 7
.if \index == 4
    add r2, #4096 /* an offset has 12 bits */
.endif
.if \index < \entries
    entry smlal, \index, (\index % 4 * 1024)
.endif
.endr
    adds r1, #12 * \entries
    sub r2, #4096 - 16
    ldm sp, {r0, r3-r5}
    cmp r4, r5
    reduce r6, r7
    reduce r8, r9
    reduce r10, r11
    reduce r12, lr
    str r9, [r4, #4]
    str r11, [r4, #8]
    str lr, [r4, #12]
    str r7, [r4], #16
    str r4, [sp, #8]
    bne 1b
    shrink 16
    return odd, {r4-r11, pc}
    .ltorg
end_function kb_mldsa_product\entries
.endm

product 5
product 6
product 8
