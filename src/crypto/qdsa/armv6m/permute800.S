/* Keccak-p[800, 10] for Armv6-M. The loop is one round, between the state and a copy on the stack,
 * which then change places.
 *
 *   r0, r7    from and to
 *   r1-r5, r6 a plane, and a temporary
 *   r8-r12    theta's effect on each column
 *   lr        the next round constant */
#include "base/kernel.inc"
#include "crypto/keccak/geometry.inc"

.set TO, 100 /* on the stack, above the copy */
.set FRAME, 108

.macro add_two_lanes first, second
    ldm r0!, {r6, r7}
    eors \first, r6
    eors \second, r7
.endm

/* The parities to r1-r5. Uses r7. */
.macro parities
    ldm r0!, {r1-r5}
    .rept 2
        add_two_lanes r1, r2
        add_two_lanes r3, r4
        add_two_lanes r5, r1
        add_two_lanes r2, r3
        add_two_lanes r4, r5
    .endr
    subs r0, #100
.endm

/* With 31 in r7. */
.macro effect to, left, right
    movs r6, \right
    rors r6, r7
    eors r6, \left
    mov \to, r6
.endm

/* Theta, rho and pi into word x of plane y. */
.macro gather word, x, y
    set_origin \x, \y, 0
    ldr \word, [r0, #4 * (from_x + 5 * from_y)]
    .irp effect, 8, 9, 10, 11, 12
        .if \effect == 8 + from_x
            mov r6, r\effect
        .endif
    .endr
    eors \word, r6
    .if rho % 32
        movs r6, #32 - rho % 32
        rors \word, r6
    .endif
.endm

/* `result` may be `after`, once nothing else needs that. */
.macro chi_word x, y, result, own, next, after
    .ifnc \result, \after
        movs \result, \after
    .endif
    bics \result, \next
    eors \result, \own
    str \result, [r7, #4 * (\x + 5 * \y)]
.endm

/* void kb_qdsa_permute(uint32_t lanes[25]) */
function kb_qdsa_permute
    push {r4-r7, lr}
    mov r4, r8
    mov r5, r9
    mov r6, r10
    mov r7, r11
    push {r7}
    push {r4-r6}
    grow FRAME
    mov r7, sp
    str r7, [sp, #TO]
    ldr r1, =kb_qdsa_round_constants
1:  mov lr, r1
    parities
    movs r7, #31
    effect r8, r5, r2
    effect r9, r1, r3
    effect r10, r2, r4
    effect r11, r3, r5
    effect r12, r4, r1
    ldr r7, [sp, #TO]
    .irp y, 4, 3, 2, 1, 0
        .irp x, 1, 2, 3, 4, 5
            gather r\x, (\x-1), \y
        .endr
        chi_word 1, \y, r6, r2, r3, r4
        chi_word 2, \y, r6, r3, r4, r5
        chi_word 0, \y, r3, r1, r2, r3
        chi_word 4, \y, r2, r5, r1, r2
        chi_word 3, \y, r1, r4, r5, r1
    .endr
    mov r1, lr                  /* iota: lane 0 is still in r3 */
    ldm r1!, {r2}
    eors r3, r2
    str r3, [r7]
    str r0, [sp, #TO]
    movs r0, r7
    ldr r2, =kb_qdsa_round_constants + 4 * 10
    cmp r1, r2
    beq 2f
    b 1b
2:  shrink FRAME
    pop {r4}
    pop {r5-r7}
    mov r8, r4
    mov r9, r5
    mov r10, r6
    mov r11, r7
    return odd, {r4-r7, pc}
    .ltorg
end_function kb_qdsa_permute
