/* The group law of point.c, with each intermediate result kept in the accumulator (r0 to r7).
 *
 * Coordinates are any numbers below 2^256. Only products are added, which are below 2^255 + 2^230,
 * so a sum hardly ever needs reducing; nor does the borrow that reduces a difference often leave
 * the lowest word. Both are left to branches, since points are public. */
#include "base/kernel.inc"
#include "crypto/field25519/armv7em/accumulator.inc"

/* struct kb_edwards_point and struct kb_edwards_addend */
    .equ E, 0
    .equ F, 32
    .equ G, 64
    .equ H, 96
    .equ SUM, 0
    .equ DIFFERENCE, 32
    .equ PRODUCT, 64

/* The frame: four elements, then the arguments. */
    .equ X, SCRATCH_SIZE
    .equ Y, X + 32
    .equ T, Y + 32
    .equ U, T + 32
    .equ POINT, U + 32
    .equ ADDEND, POINT + 4
    .equ SWAP, ADDEND + 4 /* 32 to negate the addend, else 0 */
    .equ DENOMINATOR, SWAP + 4

/* Adds 38 to the sum at r12, which has lost a carry and is therefore small. Keeps r0 to r11. */
local_function kb_edwards_restore_carry
    push    {r0-r2}
    movs    r0, #38
1:  ldr     r1, [r12]
    adds    r1, r0
    str     r1, [r12], #4
    mov     r0, #1
    bcs     1b
    pop     {r0-r2}
    bx      lr
end_function kb_edwards_restore_carry

/* Takes a borrow from r0 through the accumulator. It cannot wrap again: what is subtracted is a
 * product or a reduced difference of two, and so below 2^256 - 38. */
local_function kb_edwards_finish_borrow
    .irp word, r1, r2, r3, r4, r5, r6, r7
    sbcs    \word, \word, #0
    .endr
    bx      lr
end_function kb_edwards_finish_borrow

.macro reduce_sum
    it      cs
    blcs    kb_edwards_restore_carry
.endm

.macro reduce_difference
    sbc     r12, r12, r12
    and     r12, r12, #38
    subs    r0, r0, r12
    it      cc
    blcc    kb_edwards_finish_borrow
.endm

.macro save slot
    transfer str, sp, \slot, r0, r1, r2, r3, r4, r5, r6, r7
.endm

/* r12 = the address of a coordinate of the point. */
.macro locate coordinate
    ldr     r12, [sp, #POINT]
    .if \coordinate
    add     r12, r12, #\coordinate
    .endif
.endm

.macro multiply_coordinates first, second
    ldr     r0, [sp, #POINT]
    add     r12, r0, #\second
    .if \first
    adds    r0, #\first
    .endif
    bl      kb_field_product
.endm

/* Accumulator = slot times the element at r12. */
.macro multiply slot
    add     r0, sp, #\slot
    bl      kb_field_product
.endm

/* r12 = the address of `first` in a struct, or of its neighbour if the addend is negated. */
.macro locate_swapped struct, first, direction
    ldr     r12, [sp, #\struct]
    ldr     r8, [sp, #SWAP]
    \direction r12, r12, r8
    .if \first
    add     r12, r12, #\first
    .endif
.endm

/* Stores twice the accumulator at r12. */
.macro store_twice
    adds    r0, r0
    .irp word, r1, r2, r3, r4, r5, r6, r7
    adcs    \word, \word
    .endr
    stm     r12, {r0-r7}
    reduce_sum
.endm

.macro store_sum_word add, word, a, b
    \add    lr, \a, \b
    str     lr, [r12, #4 * \word]
.endm

/* Stores accumulator + slot at r12, and leaves accumulator - slot. */
.macro butterfly slot
    transfer ldr, sp, \slot, r8, r9, r10, r11
    store_sum_word adds, 0, r0, r8
    store_sum_word adcs, 1, r1, r9
    store_sum_word adcs, 2, r2, r10
    store_sum_word adcs, 3, r3, r11
    transfer ldr, sp, \slot + 16, r8, r9, r10, r11
    store_sum_word adcs, 4, r4, r8
    store_sum_word adcs, 5, r5, r9
    store_sum_word adcs, 6, r6, r10
    store_sum_word adcs, 7, r7, r11
    reduce_sum

    ldrd    r12, lr, [sp, #\slot]
    subs    r0, r12
    sbcs    r1, lr
    ldrd    r12, lr, [sp, #\slot + 8]
    sbcs    r2, r12
    sbcs    r3, lr
    sbcs    r4, r8
    sbcs    r5, r9
    sbcs    r6, r10
    sbcs    r7, r11
    reduce_difference
.endm

/* Accumulator = slot - accumulator. */
.macro subtract_from slot
    transfer ldr, sp, \slot, r8, r9, r10, r11
    subs    r0, r8, r0
    sbcs    r1, r9, r1
    sbcs    r2, r10, r2
    sbcs    r3, r11, r3
    transfer ldr, sp, \slot + 16, r8, r9, r10, r11
    sbcs    r4, r8, r4
    sbcs    r5, r9, r5
    sbcs    r6, r10, r6
    sbcs    r7, r11, r7
    reduce_difference
.endm

function kb_edwards_double
    push    {lr}
    push    {r0, r4-r11}
    grow    POINT

    multiply_coordinates F, G
    bl      kb_field_accumulator_square
    add     r12, sp, #T
    store_twice                 /* T = 2 Z^2 */

    multiply_coordinates E, F
    save    X
    bl      kb_field_accumulator_square
    save    U                   /* U = X^2 */

    multiply_coordinates G, H
    save    Y
    bl      kb_field_accumulator_square
    locate  H
    butterfly U                 /* h = Y^2 + X^2 */
    locate  G
    stm     r12, {r0-r7}        /* g = Y^2 - X^2 */
    subtract_from T
    locate  F
    stm     r12, {r0-r7}        /* f = 2 Z^2 - g */

    add     r12, sp, #Y
    multiply X
    locate  E
    store_twice                 /* e = 2 X Y */

    shrink  POINT + 4
    return  odd, {r4-r11, pc}
end_function kb_edwards_double

function kb_edwards_add
    lsls    r2, #5
    push    {lr}
    push    {r0-r12}            /* r12 keeps the stack aligned */
    grow    POINT

    multiply_coordinates E, H
    save    T
    ldr     r12, [sp, #ADDEND]
    add     r12, r12, #PRODUCT
    multiply T
    save    T                   /* T = T1 d x2 y2 */

    multiply_coordinates E, F
    save    X
    multiply_coordinates G, H
    add     r12, sp, #Y
    butterfly X                 /* Y = Y1 + X1 */
    save    X                   /* X = Y1 - X1 */

    multiply_coordinates F, G
    ldr     r12, [sp, #DENOMINATOR]
    cmp     r12, #0
    bne     2f
1:  locate_swapped POINT, G, sub
    butterfly T                 /* g = Z + T */
    locate_swapped POINT, F, add
    stm     r12, {r0-r7}        /* f = Z - T */

    locate_swapped ADDEND, DIFFERENCE, sub
    multiply X
    save    X
    locate_swapped ADDEND, SUM, add
    multiply Y
    locate  H
    butterfly X
    locate  E
    stm     r12, {r0-r7}

    shrink  POINT + 16
    return  even, {r4-r12, pc}

2:  save    U
    multiply U
    b       1b
end_function kb_edwards_add
