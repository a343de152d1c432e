/* Saves the registers as the bootloader left them, for probe.c. */
#include "base/kernel.inc"

function Reset_Handler
    push    {r0-r7, lr}
    mrs     r0, msp
    adds    r0, #9 * 4
    mrs     r1, control
    mrs     r2, primask
    mov     r3, r8
    mov     r4, r9
    mov     r5, r10
    mov     r6, r11
    mov     r7, r12
    push    {r0-r7}
    mov     r0, sp
    bl      probe_start
end_function Reset_Handler
