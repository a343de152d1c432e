/* _Noreturn void kb_riscv_sleep(void)
 *
 * Where every hart but the first waits; struct kb_riscv_mailbox gives the protocol. A hart sets
 * `awake` before it reads `entry`, and the first hart clears `entry` before it reads `awake`, so
 * none can start on a job that has been withdrawn. Uses no stack. */
#include "arch/riscv/riscv.inc"

function kb_riscv_sleep
    csrr    a0, mhartid
    li      t0, KB_HARTS_MAX
    bltu    a0, t0, 1f
    tail    kb_core_halt

1:  csrwi   mie, KB_MIP_MSIP
2:  wfi
    csrr    t0, mip
    andi    t0, t0, KB_MIP_MSIP
    beqz    t0, 2b

    li      t0, KB_CLINT_MSIP
    slli    t1, a0, 2
    add     t0, t0, t1
    sw      zero, (t0)

    la      t1, kb_riscv_mailbox
    add     t2, t1, a0
    li      t0, 1
    sb      t0, KB_MAILBOX_AWAKE(t2)
    fence   iorw, iorw
    lw      t0, KB_MAILBOX_ENTRY(t1)
    fence   iorw, iorw
    bnez    t0, 3f
    sb      zero, KB_MAILBOX_AWAKE(t2)
    j       2b

3:  tail    kb_riscv_hand_over
end_function kb_riscv_sleep
