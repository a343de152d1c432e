/* The second core, from its release on. It cannot be put back into reset, so it sleeps here, where
 * it touches no RAM. When it is rung it starts from the table at INITSVTOR1: with our own that
 * means a job, and with an application's it does not come back. */
#include "base/kernel.inc"
#include "chips/sse200/sse200.h"

#define STACK_SIZE 1280 /* KB_WORKER_STACK, and the port's own frames */
#define NVIC_ISER  0xe000e100
#define NVIC_ICER  0xe000e180
#define NVIC_ICPR  0xe000e280
#define SCB_VTOR   0xe000ed08

    .section .bss.second_stack, "aw", %nobits
    .balign 8
    .set    kb_worker_stack_size, STACK_SIZE /* for scripts/stack */
    .space  STACK_SIZE
stack_top:

    .section .rodata.kb_sse200_vectors, "a", %progbits
    .balign 128
    .global kb_sse200_vectors
kb_sse200_vectors:
    .word   stack_top, wait_for_ring
    .rept   14
    .word   kb_cortex_m_halt
    .endr

.macro nvic register
    ldr     r0, =\register
    movs    r1, #1 << MHU_IRQ
    str     r1, [r0]
.endm

.macro mhu register, bit
    movs    r1, #\bit
    str     r1, [r4, #\register]
    dsb
.endm

local_function wait_for_ring
    cpsid   i
    ldr     r4, =MHU_CORE1
    nvic    NVIC_ISER
1:  mhu     MHU_SET, MHU_AWAKE
    ldr     r0, [r4, #MHU_STATUS]
    tst     r0, #MHU_RING
    beq     2f
    mhu     MHU_CLEAR, MHU_RING
    ldr     r2, =SSE200_INITSVTOR1
    ldr     r2, [r2]
    ldr     r0, =kb_sse200_vectors
    cmp     r0, r2
    bne     3f
    bl      kb_sse200_work

2:  mhu     MHU_CLEAR, MHU_AWAKE
    sev
    nvic    NVIC_ICPR               /* stays pending if a ring has come meanwhile */
    wfi
    b       1b

3:  mhu     MHU_CLEAR, MHU_AWAKE
    nvic    NVIC_ICER
    nvic    NVIC_ICPR
    ldr     r0, =SCB_VTOR
    str     r2, [r0]
    dsb
    ldm     r2, {r0, r1}
    msr     msp, r0
    cpsie   i
    bx      r1
    .ltorg
end_function wait_for_ring
