#include "arch/riscv/riscv.inc"

#define STACK_BITS 11 /* twice KB_WORKER_STACK, for RV64's wider registers */
#define MIP_MTIP   0x80

    .section .noinit.stacks, "aw", %nobits
    .balign 16
    .set    kb_worker_stack_size, 1 << STACK_BITS /* for scripts/stack */
stacks:
    .space  (KB_HARTS_MAX - 1) << STACK_BITS

/* The mailbox's entry for a job: calls kb_riscv_work(hart) on that hart's stack, and has left the
 * stack by the time it says that it sleeps. */
function kb_riscv_worker
    la      sp, stacks
    slli    t0, a0, STACK_BITS
    add     sp, sp, t0
    addi    gp, sp, -(1 << STACK_BITS) /* the shadow stack */
    la      s0, kb_riscv_mailbox
    add     s0, s0, a0
    call    kb_riscv_work
    fence   iorw, iorw
    sb      zero, KB_MAILBOX_AWAKE(s0)
    tail    kb_riscv_sleep
end_function kb_riscv_worker

/* uint32_t kb_riscv_wait(void) */
function kb_riscv_wait
    li      t0, KB_MIP_MSIP | MIP_MTIP
    csrw    mie, t0
1:  wfi
    csrr    a0, mip
    and     a0, a0, t0
    beqz    a0, 1b
    csrw    mie, zero
    ret
end_function kb_riscv_wait
