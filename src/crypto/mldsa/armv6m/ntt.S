/* kb_mldsa_ntt and kb_mldsa_inverse_ntt (r0 the polynomial), with the ranges of poly.h, from
 * products of 32 bits.
 *
 * r0 and r1 walk the two halves of a block, r2 and r3 their coefficients, r4 scratch, r5 the
 * twiddle, r6 that times 2^16 / q, r7 q, r8 the twiddles' place, r9 the polynomial's end, r12 the
 * end of a run. */
#include "base/kernel.inc"

#define Q 8380417
#define OUTER 0 /* offsets in a triple of twiddles */
#define EVEN  8
#define ODD   16

/* Into (-2^21, 2^23 + 2^21). */
.macro reduce x
    asrs r4, \x, #23
    muls r4, r7
    subs \x, r4
.endm

/* x = x zeta, reduced. The quotient of a reduced x, from 16 bits of each factor, is off by less
 * than 128 + 80 + 1, so the remainder still fits a word. */
.macro twist x
    reduce \x
    asrs r4, \x, #8
    muls r4, r6
    asrs r4, #8
    muls r4, r7
    muls \x, r5
    subs \x, r4
    reduce \x
.endm

/* The butterflies. With `reduced`, the coefficient that is not multiplied is reduced. */
.macro forward reduced=0
    ldr r2, [r0]
    ldr r3, [r1]
.if \reduced
    reduce r2
.endif
    twist r3
    subs r4, r2, r3
    adds r2, r3
    stm r0!, {r2}
    stm r1!, {r4}
.endm

.macro backward reduced=0
    ldr r4, [r0]
    ldr r3, [r1]
    adds r2, r4, r3
    subs r3, r4
    twist r3
.if \reduced
    reduce r2
.endif
    stm r0!, {r2}
    stm r1!, {r3}
.endm

.macro load_twiddle offset
    mov r4, r8
    ldr r5, [r4, #\offset]
    ldr r6, [r4, #\offset + 4]
    asrs r6, #15
    adds r6, #1
    asrs r6, #1
.endm

/* to = from + amount */
.macro offset to, from, amount
    ldr r4, =\amount
    adds \to, \from, r4
.endm

/* Butterflies between `count` coefficients from r0 and the next `count`. Leaves r0 in the middle
 * of the block and r1 at its end. */
.macro block butterfly, twiddle, count, reduced=0
    load_twiddle \twiddle
.if \count <= 2
    movs r1, r0
    adds r1, #4 * \count
    \butterfly \reduced
.if \count == 2
    \butterfly
.endif
.else
    offset r1, r0, (4 * \count)
    bl \butterfly\()_run
.endif
.endm

.macro define_run butterfly
\butterfly\()_run:
    mov r12, r1
1:
.rept 4
    \butterfly
.endr
    cmp r0, r12
    bne 1b
    bx lr
.endm

.macro move_twiddles bytes
    ldr r4, =\bytes
    add r8, r4
.endm

/* Goes back to 1 until the pass is over. The loops are too long for a conditional branch. */
.macro end_pass
    cmp r0, r9
    beq 2f
    b 1b
    .ltorg
2:  offset r0, r0, -1024
.endm

.macro forward_pass step
1:  block forward, OUTER, (2 * \step), (\step == 1)
    offset r0, r0, (-8 * \step)
    block forward, EVEN, \step
    movs r0, r1
    block forward, ODD, \step
    movs r0, r1
    move_twiddles 24
    end_pass
.endm

.macro backward_pass step
1:  move_twiddles -24
    block backward, ODD, \step
    movs r0, r1
    block backward, EVEN, \step
    offset r0, r1, (-16 * \step)
    block backward, OUTER, (2 * \step), (\step == 1)
    movs r0, r1
    end_pass
.endm

.macro transform name, direction, first_twiddle, steps:vararg
function \name
    mov r2, r8
    mov r3, r9
    push {r2-r7, lr}
    ldr r7, =Q
    ldr r4, =kb_mldsa_twiddles + 8 * \first_twiddle
    mov r8, r4
    offset r1, r0, 1024
    mov r9, r1
.irp step, \steps
    \direction\()_pass \step
.endr
    pop {r2}
    pop {r3}
    mov r8, r2
    mov r9, r3
    return odd, {r4-r7, pc}
    .ltorg
    define_run \direction
end_function \name
.endm

transform kb_mldsa_ntt, forward, 0, 64, 16, 4, 1
transform kb_mldsa_inverse_ntt, backward, 255, 1, 4, 16, 64
