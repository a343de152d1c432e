/* For Armv6-M kernels that use r8 to r11, which push and pop cannot name. */
#include "base/kernel.inc"

/* Saves r4 to r11 and lr, and below them the first three arguments. */
.macro enter_with_arguments
    push {r4-r7, lr}
    mov r4, r8
    mov r5, r9
    mov r6, r10
    mov r7, r11
    push {r0-r2, r4-r7}
.endm

/* Drops the `frame` bytes below the arguments, and returns. */
.macro leave_with_arguments frame
    shrink \frame + 12
    pop {r4}
    pop {r5-r7}
    mov r8, r4
    mov r9, r5
    mov r10, r6
    mov r11, r7
    return odd, {r4-r7, pc}
.endm
