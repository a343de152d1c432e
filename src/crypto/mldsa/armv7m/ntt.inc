/* The passes of ntt.c for Armv7-M, with its ranges. The including file defines
 *
 *   forward a, b, value, quotient     (a, b) = (a + b zeta, a - b zeta)
 *   backward a, b, value, quotient    (a, b) = (a + b, (b - a) zeta)
 *   start_twiddles offset             points at kb_mldsa_twiddles + offset
 *   next_twiddles ldmia|ldmdb         loads the next three
 *
 * none of which may change the flags.
 *
 * r0 the group, r1-r4 its coefficients, r5-r10 three twiddles, r11 q, r12 scratch; lr is left to
 * those macros, as is the word at sp + SPARE. */
#include "base/kernel.inc"

#define Q    8380417
#define STOP  0 /* the r0 of the inner loop's last round */
#define END   4 /* of the polynomial */
#define SPARE 8

.macro reduce x
    asr r12, \x, #23
    mls \x, r12, r11, \x
.endm

.macro forward_group step
.if \step == 1
    reduce r1
.endif
    forward r1, r3, r5, r6
    forward r2, r4, r5, r6
    forward r1, r2, r7, r8
    forward r3, r4, r9, r10
.endm

.macro backward_group step
    backward r1, r2, r9, r10
    backward r3, r4, r7, r8
    backward r1, r3, r5, r6
    backward r2, r4, r5, r6
.if \step == 1
    reduce r1
.endif
.endm

/* Transforms four coefficients that lie `step` apart and moves on by `advance` bytes. With `limit`,
 * also compares the group's address with that word of the stack, whose load overlaps the others. */
.macro group direction, step, advance, limit
.ifnb \limit
    ldr r12, [sp, #\limit]
.endif
    ldr r1, [r0]
    ldr r2, [r0, #4 * \step]
    ldr r3, [r0, #8 * \step]
    ldr r4, [r0, #12 * \step]
.ifnb \limit
    cmp r0, r12
.endif
    \direction\()_group \step
    str r2, [r0, #4 * \step]
    str r3, [r0, #8 * \step]
    str r4, [r0, #12 * \step]
    str r1, [r0], #\advance
.endm

/* A pass whose blocks have many groups, two to a round. */
.macro long_pass direction, load, step
1:  next_twiddles \load
    add r12, r0, #4 * \step - 4
    str r12, [sp, #STOP]
2:  group \direction, \step, 4
    group \direction, \step, 4, STOP
    bne 2b
    add r0, #12 * \step
    ldr r12, [sp, #END]
    cmp r0, r12
    bne 1b
    sub r0, #1024
.endm

/* A pass whose round covers `blocks` whole blocks. */
.macro short_pass direction, load, step, blocks
    add r12, r0, #1024 - 12 * \step - 4
    str r12, [sp, #STOP]
1:
.rept \blocks - 1
    next_twiddles \load
    group \direction, \step, 16 * \step
.endr
    next_twiddles \load
.rept \step - 1
    group \direction, \step, 4
.endr
    group \direction, \step, (12 * \step + 4), STOP
    bne 1b
    sub r0, #1024
.endm

.macro enter
    add r2, r0, #1024
    push {lr}
    push {r1-r11}
    movw r11, #:lower16:Q
    movt r11, #:upper16:Q
.endm

.macro transforms
function kb_mldsa_ntt
    enter
    start_twiddles 0
    long_pass forward, ldmia, 64
    long_pass forward, ldmia, 16
    short_pass forward, ldmia, 4, 1
    short_pass forward, ldmia, 1, 2
    return even, {r1-r11, pc}
    .ltorg
end_function kb_mldsa_ntt

function kb_mldsa_inverse_ntt
    enter
    start_twiddles (255 * 8)
    short_pass backward, ldmdb, 1, 2
    short_pass backward, ldmdb, 4, 1
    long_pass backward, ldmdb, 16
    long_pass backward, ldmdb, 64
    return even, {r1-r11, pc}
    .ltorg
end_function kb_mldsa_inverse_ntt
.endm
