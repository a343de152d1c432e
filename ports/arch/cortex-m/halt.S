/* _Noreturn void kb_cortex_m_halt(void)
 *
 * Also the handler of every exception that a program does not expect, so it uses no stack. Only a
 * reset leaves it: a glitch that skips one branch lands on the next. */
#include "base/kernel.inc"

function kb_cortex_m_halt
1:  cpsid   i
    wfi
    b       1b
    b       1b
end_function kb_cortex_m_halt
