/* Shared by every assembly kernel. Each function has its own section, so that the linker can drop
 * it, and a type and size, so that profiles can name it. */
#ifdef __arm__
    .syntax unified
    .thumb
#endif

.macro local_function name
    .section .text.\name, "ax", %progbits
    .balign 4
    .type \name, %function
\name:
.endm

.macro function name
    .global \name
    local_function \name
.endm

.macro end_function name
    .size \name, . - \name
.endm
