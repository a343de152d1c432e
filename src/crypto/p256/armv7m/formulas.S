/* The group law on the accumulator machine of accumulator.inc. The formulas and their contracts are
 * those of formulas.c, reordered so that most results feed the next operation. */
#include "crypto/p256/armv7m/accumulator.inc"

/* A variable is an offset into the frame, or into what one of the saved arguments points at. */
.equ FRAME, 96
.equ SLOPE, 0
.equ RISE, 0
.equ RUN, 32
.equ S, 64

.equ ARGUMENT, 0x100
.equ X, 1 * ARGUMENT
.equ Y, 1 * ARGUMENT + 32
.equ Z, 1 * ARGUMENT + 64
.equ OTHER_X, 2 * ARGUMENT
.equ OTHER_Y, 3 * ARGUMENT

.macro enter
    push    {lr}
    push    {r0-r2, r4-r11}
    grow    FRAME
.endm

.macro leave
    shrink  FRAME + 12
    return  odd, {r4-r11, pc}
.endm

.macro locate register, variable
  .if \variable < ARGUMENT
    add     \register, sp, #\variable
  .else
    ldr     \register, [sp, #FRAME + 4 * (\variable / ARGUMENT - 1)]
    .if \variable % ARGUMENT
    add     \register, #\variable % ARGUMENT
    .endif
  .endif
.endm

.macro load variable
    locate  r0, \variable
    ldm     r0, {r0-r7}
.endm

.macro store variable
  .if \variable == 0
    stm     sp, {r0-r7}
  .else
    locate  r12, \variable
    stm     r12, {r0-r7}
  .endif
.endm

.macro apply operation, variable
  .ifnb \variable
    locate  r12, \variable
  .endif
    bl      kb_p256_acc_\operation
.endm

function kb_p256_double
    enter
    load    Z
    apply   sqr
    store   S
    apply   add, X
    store   SLOPE
    load    X
    apply   sub, S
    apply   mul, SLOPE
    store   SLOPE
    apply   half
    apply   add, SLOPE
    store   SLOPE                   /* 3/2 (x^2 - z^4) */

    load    Y
    apply   mul, Z
    store   Z                       /* z' = y z */
    load    Y
    apply   sqr
    store   RUN
    apply   mul, X
    store   S                       /* s = x y^2 */
    load    RUN
    apply   sqr
    store   RUN

    load    SLOPE
    apply   sqr
    apply   sub, S
    apply   sub, S
    store   X                       /* x' = slope^2 - 2 s */
    apply   sub_from, S
    apply   mul, SLOPE
    apply   sub, RUN
    store   Y                       /* y' = slope (s - x') - y^4 */
    leave
end_function kb_p256_double

function kb_p256_chord
    enter
    load    Z
    apply   sqr
    store   S
    apply   mul, Z
    apply   mul, OTHER_Y
    apply   sub, Y
    store   RISE
    load    S
    apply   mul, OTHER_X
    apply   sub, X
    store   RUN

    apply   mul, Z
    store   Z                       /* z' = z run */
    load    RUN
    apply   sqr
    store   S
    apply   mul, RUN
    store   RUN
    apply   mul, Y
    store   Y
    load    S
    apply   mul, X
    store   S                       /* s = x run^2 */

    load    RISE
    apply   sqr
    apply   sub, RUN
    apply   sub, S
    apply   sub, S
    store   X                       /* x' = rise^2 - run^3 - 2 s */
    apply   sub_from, S
    apply   mul, RISE
    apply   sub, Y
    store   Y                       /* y' = rise (s - x') - y run^3 */
    leave
end_function kb_p256_chord
