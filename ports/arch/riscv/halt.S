/* _Noreturn void kb_core_halt(void)
 *
 * Also the handler of every trap, so it uses no stack. Only a reset leaves it: a glitch that skips
 * one jump lands on the next. */
#include "arch/riscv/riscv.inc"

function kb_core_halt
1:  csrw    mie, zero
    wfi
    j       1b
    j       1b
end_function kb_core_halt
