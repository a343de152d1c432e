/* uint32_t kb_riscv_seed(void)
 *
 * The Zkr extension's `seed` register; on a hart without it, where the access traps, "dead". */
#include "arch/riscv/riscv.inc"

#define CSR_SEED 0x015

function kb_riscv_seed
    la      t0, 1f
    csrrw   t0, mtvec, t0
    csrr    t1, mstatus
    li      a0, -1
    csrrw   a0, CSR_SEED, zero
    .balign 4
1:  csrw    mtvec, t0
    csrw    mstatus, t1
    ret
end_function kb_riscv_seed
