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

#ifdef __arm__
/* Every instruction that moves sp moves it by an odd number of words, so a longer or shorter list of
 * registers takes two. If a glitch skips one, bit 2 of sp is then wrong, and `return` faults. Else it
 * would take its address from the frame, which holds words that an image can choose. */
.macro move_stack instruction, size:vararg
    .if     (\size) % 8 == 0
    \instruction sp, #4
    \instruction sp, #(\size) - 4
    .else
    \instruction sp, #\size
    .endif
.endm

.macro grow size:vararg
    move_stack sub, \size
.endm

.macro shrink size:vararg
    move_stack add, \size
.endm

/* Branches unless sp lies an `odd` or an `even` number of words below a multiple of 8, at which the
 * ABI has it for a call. Changes the flags. */
.macro unless_stack_is parity, scratch, label
    mov     \scratch, sp
    lsls    \scratch, \scratch, #30
    .ifc    \parity, odd
    bcc     \label
    .else
    bcs     \label
    .endif
.endm

/* `list` ends in pc. */
.macro return_using scratch, parity, list:vararg
    unless_stack_is \parity, \scratch, .Lunbalanced\@
    pop     \list
.Lunbalanced\@:
    udf     #0
.endm

/* For a list with r4 in it. */
.macro return parity, list:vararg
    return_using r4, \parity, \list
.endm
#endif

#ifdef __riscv
/* For a kernel that needs ra: saves it and `count` s registers as compiled code does, which in a
 * bootloader guards it, and takes `size` bytes of stack. Uses t0 and t1. */
.macro enter_frame count, size
    call t0, __riscv_save_\count
    addi sp, sp, -(\size)
.endm

.macro leave_frame count, size
    addi sp, sp, \size
    tail __riscv_restore_\count
.endm
#endif

/* LLVM takes these four with two operands only where a 16-bit encoding exists. Its macros are
 * case-sensitive and its instructions are not, so each can stand for its own longer form. */
#if defined(__clang__) && __ARM_ARCH_ISA_THUMB == 2 && !defined(__aarch64__)
.macro with_carry instruction, to, left, right:vararg
    .ifb    \right
    \instruction \to, \to, \left
    .else
    \instruction \to, \left, \right
    .endif
.endm
.macro adc operands:vararg
    with_carry ADC, \operands
.endm
.macro adcs operands:vararg
    with_carry ADCS, \operands
.endm
.macro sbc operands:vararg
    with_carry SBC, \operands
.endm
.macro sbcs operands:vararg
    with_carry SBCS, \operands
.endm
#endif
