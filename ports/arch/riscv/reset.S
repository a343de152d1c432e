/* The first instructions of a bootloader or an application. The linker script picks one by name.
 * mscratch keeps the address of the device tree, which a reset leaves in a1. */
#include "arch/riscv/riscv.inc"

.macro begin name
    .section .vectors.\name, "ax", %progbits
    .balign 4
    .global kb_\name\()_vectors
kb_\name\()_vectors:
    la      t0, kb_core_halt
    csrw    mtvec, t0
    csrw    mscratch, a1
    csrr    a0, mhartid
.endm

/* The other harts lock their PMP at once, without touching RAM: they never need what it guards,
 * and however late one starts, no application can get hold of it unlocked. */
begin plain
    beqz    a0, 1f
    call    kb_riscv_lock_pmp
    tail    kb_riscv_sleep
1:  la      sp, kb_stack_top
    la      gp, kb_bss_end          /* the shadow stack */
    tail    kb_riscv_start

/* An application that is started on every hart runs on the first. */
begin application
    beqz    a0, 1f
    tail    kb_core_halt
1:  la      sp, kb_stack_top
    tail    kb_riscv_start
