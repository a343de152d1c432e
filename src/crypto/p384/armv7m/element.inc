/* A whole element in twelve registers, which leaves r0 and r2. */
#include "base/kernel.inc"

#define ELEMENT r1, r3, r4, r5, r6, r7, r8, r9, r10, r11, r12, lr

/* Element += p & mask, where the mask is 0 or -1. Leaves the carry in the flag. */
.macro add_p_if mask
    adds    r1, \mask
    adcs    r3, r3, #0
    adcs    r4, r4, #0
    adcs    r5, \mask
    adcs    r6, r6, \mask, lsl #1
  .irp limb, r7, r8, r9, r10, r11, r12, lr
    adcs    \limb, \mask
  .endr
.endm

/* From the element and the carry flag above it, which together are below 2p. Uses r2. */
.macro reduce_once
    sbcs    r2, r2                  /* the carry, less 1 */
    subs    r1, r1, #-1
    sbcs    r3, r3, #0
    sbcs    r4, r4, #0
    sbcs    r5, r5, #-1
    adcs    r6, r6, #1
  .irp limb, r7, r8, r9, r10, r11, r12, lr
    adcs    \limb, \limb, #0
  .endr
    adc     r2, r2, #0
    add_p_if r2
.endm

/* Ends a function that began with push {r0, r4-r11, lr}. */
.macro store_and_return
    ldr     r0, [sp], #4
    stm     r0, {ELEMENT}
    return  odd, {r4-r11, pc}
.endm
