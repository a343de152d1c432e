/* kb_transform and kb_transform_residues of steps.h. r0 walks the pairs of limbs, r4 to r7 hold the
 * transition, and the two running sums are 64 bits wide. */
#include "base/kernel.inc"

u       .req r4
v       .req r5
q       .req r6
r       .req r7
f_low   .req r8
f_high  .req r9
g_low   .req r10
g_high  .req r11
f       .req r12
g       .req lr

/* `start` is SMULL for the first limb and SMLAL for the others. */
.macro accumulate start
    ldrd    f, g, [r0], #8
    \start  f_low, f_high, u, f
    smlal   f_low, f_high, v, g
    \start  g_low, g_high, q, f
    smlal   g_low, g_high, r, g
.endm

.macro shift_out low, high
    lsr     \low, \low, #30
    orr     \low, \low, \high, lsl #2
    asr     \high, \high, #30
.endm

.macro shift_sums
    shift_out f_low, f_high
    shift_out g_low, g_high
.endm

.macro store_limbs
    bic     f, f_low, #3 << 30
    bic     g, g_low, #3 << 30
    str     f, [r0, #-16]
    str     g, [r0, #-12]
    shift_sums
.endm

function kb_transform
    push    {r4-r11, lr}
    ldm     r1, {u, v, q, r}
    accumulate smull
    shift_sums
    subs    r2, #1
    beq     2f
1:  accumulate smlal
    store_limbs
    subs    r2, #1
    bne     1b
2:  strd    f_low, g_low, [r0, #-8]
    return  odd, {r4-r11, pc}
end_function kb_transform

clear_f .req r1
clear_g .req r3

.macro add_multiples limb
    smlal   f_low, f_high, clear_f, \limb
    smlal   g_low, g_high, clear_g, \limb
.endm

function kb_transform_residues
    add     r2, r0, r2, lsl #3
    push    {lr}
    push    {r2, r4-r11}    /* [sp] is the end of the pairs */
    mov     r2, r3
    ldm     r1, {u, v, q, r}
    accumulate smull
    ldm     r2!, {f, g}         /* the negated inverse and the lowest limb */
    mul     clear_f, f_low, f
    mul     clear_g, g_low, f
    sbfx    clear_f, clear_f, #0, #30
    sbfx    clear_g, clear_g, #0, #30
    add_multiples g
    shift_sums
1:  accumulate smlal
    ldr     f, [r2], #4
    ldr     g, [sp]
    cmp     r0, g
    add_multiples f
    store_limbs
    bne     1b
    strd    f_low, g_low, [r0, #-8]
    return  even, {r3-r11, pc}
end_function kb_transform_residues
