/* kb_p384_add, _sub and _half(r0 result, r1 a, r2 b), for numbers below p. No branches. */
#include "crypto/p384/armv7m/element.inc"

.macro with_limbs_of_b first, next
    ldm     r1, {ELEMENT}
    ldr     r0, [r2]
    \first  r1, r0
    .set .Lat, 4
  .irp limb, r3, r4, r5, r6, r7, r8, r9, r10, r11, r12, lr
    ldr     r0, [r2, #.Lat]
    \next   \limb, r0
    .set .Lat, .Lat + 4
  .endr
.endm

function kb_p384_add
    push    {lr}
    push    {r0, r4-r11}
    with_limbs_of_b adds, adcs
    reduce_once
    store_and_return
end_function kb_p384_add

function kb_p384_sub
    push    {lr}
    push    {r0, r4-r11}
    with_limbs_of_b subs, sbcs
    sbcs    r2, r2
    add_p_if r2
    store_and_return
end_function kb_p384_sub

function kb_p384_half
    push    {lr}
    push    {r0, r4-r11}
    ldm     r1, {ELEMENT}
    sbfx    r2, r1, #0, #1
    add_p_if r2
  .irp limb, lr, r12, r11, r10, r9, r8, r7, r6, r5, r4, r3, r1
    rrxs    \limb, \limb
  .endr
    store_and_return
end_function kb_p384_half
