/* kb_ladder_climb(r0 ladder, r1 doubled) of climb.c, with each result kept in the accumulator (r0 to
 * r7). No branch or address depends on a value.
 *
 * Both operands of a sum, and what is subtracted, are below 2^255 + 2^230. So one correction by
 * 2^256 = 38 is enough. */
#include "base/kernel.inc"
#include "crypto/field25519/armv7em/accumulator.inc"

/* struct kb_ladder */
    .equ X0, 0
    .equ X1, 32
    .equ Z0, 64
    .equ Z1, 96
    .equ U, 128
    .equ SUM, 160
    .equ DIFFERENCE, 192
    .equ T, 224

/* The frame */
    .equ LADDER, SCRATCH_SIZE
    .equ DOUBLED, LADDER + 4

/* Applies an instruction to each word of the accumulator and of the element at r12. */
.macro with_operand first, next
    ldm     r12!, {r8-r11}
    \first  r0, r8
    \next   r1, r9
    \next   r2, r10
    \next   r3, r11
    ldm     r12, {r8-r11}
    \next   r4, r8
    \next   r5, r9
    \next   r6, r10
    \next   r7, r11
.endm

.macro correct_by_r8 first, next
    \first  r0, r0, r8
    .irp word, r1, r2, r3, r4, r5, r6, r7
    \next   \word, \word, #0
    .endr
.endm

.macro add_element element
    locate  \element
    with_operand adds, adcs
    sbc     r8, r8, r8
    mov     r9, #38
    bic     r8, r9, r8
    correct_by_r8 adds, adcs
.endm

.macro subtract_element element
    locate  \element
    with_operand subs, sbcs
    sbc     r8, r8, r8
    and     r8, r8, #38
    correct_by_r8 subs, sbcs
.endm

.macro keep_or_take word, other
    sel     \word, \word, \other
.endm

.macro locate element
    ldr     r12, [sp, #LADDER]
    .if \element
    add     r12, r12, #\element
    .endif
.endm

.macro load element
    ldr     r0, [sp, #LADDER]
    .if \element
    adds    r0, #\element
    .endif
    ldm     r0, {r0-r7}
.endm

.macro store element
    locate  \element
    stm     r12, {r0-r7}
.endm

.macro multiply first, second
    ldr     r0, [sp, #LADDER]
    add     r12, r0, #\second
    adds    r0, #\first
    bl      kb_field_product
.endm

.macro square_of_choice first, second
    load    \first
    ldr     r8, [sp, #DOUBLED]
    sub     r8, r8, #1
    uadd8   r8, r8, r8              /* sets the flags of SEL if point 0 is doubled */
    locate  \second
    with_operand keep_or_take, keep_or_take
    bl      kb_field_accumulator_square
    store   \first
.endm

/* UMAAL adds the word itself once more. Bits 255 and up return as a multiple of 19. */
.macro times_121665
    movw    r9, #121664 / 2
    lsl     r9, r9, #1
    mov     r8, #0
    .irp word, r0, r1, r2, r3, r4, r5, r6, r7
    umaal   \word, r8, \word, r9
    .endr
    lsl     r8, r8, #1
    orr     r8, r8, r7, lsr #31
    bic     r7, r7, #1 << 31
    mov     r9, #19
    mul     r8, r8, r9
    correct_by_r8 adds, adcs
.endm

function kb_ladder_climb
    push    {lr}
    push    {r0-r2, r4-r11}     /* r2 keeps the stack aligned */
    grow    LADDER

    ldm     r0, {r0-r7}
    add_element Z0
    store   SUM
    load    X0
    subtract_element Z0
    store   DIFFERENCE
    load    X1
    add_element Z1
    store   X0
    load    X1
    subtract_element Z1
    store   Z0

    multiply SUM, Z0
    store   X1
    multiply DIFFERENCE, X0
    store   Z1
    subtract_element X1
    bl      kb_field_accumulator_square
    store   T
    load    X1
    add_element Z1
    bl      kb_field_accumulator_square
    store   X1
    multiply T, U
    store   Z1

    square_of_choice DIFFERENCE, Z0
    square_of_choice SUM, X0
    subtract_element DIFFERENCE
    store   T                       /* 4xz */
    times_121665
    add_element SUM
    store   Z0
    multiply Z0, T
    store   Z0
    multiply SUM, DIFFERENCE
    store   X0

    shrink  LADDER + 12
    return  odd, {r4-r11, pc}
end_function kb_ladder_climb
