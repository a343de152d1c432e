/* Keccak-p[800, 10] for Armv7-M. The loop is one round, between the state and a copy on the stack,
 * which then change places.
 *
 *   r0, r7    from and to
 *   r1-r5, r6 a plane, and a temporary
 *   r8-r12    theta's effect on each column
 *   lr        the next round constant */
#include "base/kernel.inc"
#include "crypto/keccak/geometry.inc"

.set FRAME, 100

/* The parities to r1-r5. */
.macro parities
    ldm r0!, {r1-r5}
    .rept 4
        ldm r0!, {r8-r12}
        eor r1, r8
        eor r2, r9
        eor r3, r10
        eor r4, r11
        eor r5, r12
    .endr
    subs r0, #100
.endm

.macro add_effect word
    .irp effect, 8, 9, 10, 11, 12
        .if \effect == 8 + from_x
            eor \word, r\effect
        .endif
    .endr
.endm

/* Theta, rho and pi into plane y. */
.macro gather y
    .irp x, 1, 2, 3, 4, 5
        set_origin (\x-1), \y, 0
        ldr r\x, [r0, #4 * (from_x + 5 * from_y)]
    .endr
    .irp x, 1, 2, 3, 4, 5
        set_origin (\x-1), \y, 0
        add_effect r\x
        .if rho % 32
            ror r\x, r\x, #32 - (rho % 32)
        .endif
    .endr
.endm

.macro chi_word x, y, own, next, after
    bic r6, \after, \next
    eors r6, \own
    str r6, [r7, #4 * (\x + 5 * \y)]
.endm

/* void kb_qdsa_permute(uint32_t lanes[25]) */
function kb_qdsa_permute
    push {r4-r11, lr}
    grow FRAME
    mov r7, sp
    ldr lr, =kb_qdsa_round_constants
1:  parities
    eor r8, r5, r2, ror #31
    eor r9, r1, r3, ror #31
    eor r10, r2, r4, ror #31
    eor r11, r3, r5, ror #31
    eor r12, r4, r1, ror #31
    .irp y, 4, 3, 2, 1, 0
        gather \y
        chi_word 4, \y, r5, r1, r2
        chi_word 3, \y, r4, r5, r1
        chi_word 2, \y, r3, r4, r5
        chi_word 1, \y, r2, r3, r4
        chi_word 0, \y, r1, r2, r3
    .endr
    ldr r1, [lr], #4            /* iota: lane 0 is still in r6 */
    ldr r2, =kb_qdsa_round_constants + 4 * 10
    eors r6, r1
    str r6, [r7]
    mov r1, r0
    mov r0, r7
    mov r7, r1
    cmp lr, r2
    bne 1b
    shrink FRAME
    return odd, {r4-r11, pc}
    .ltorg
end_function kb_qdsa_permute
