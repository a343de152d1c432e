/* kb_mldsa_ntt and kb_mldsa_inverse_ntt with SMMUL: a butterfly takes four or five instructions.
 * Ranges and registers are in armv7m/ntt.inc; lr walks the twiddles. */
#include "crypto/mldsa/armv7m/ntt.inc"

.macro forward a, b, value, quotient
    smmul r12, \b, \quotient
    mls \b, \b, \value, \a
    mla \b, r12, r11, \b
    rsb \a, \b, \a, lsl #1
.endm

.macro backward a, b, value, quotient
    sub r12, \b, \a
    add \a, \b
    mul \b, r12, \value
    smmul r12, r12, \quotient
    mls \b, r12, r11, \b
.endm

.macro start_twiddles offset
    ldr lr, =kb_mldsa_twiddles + \offset
.endm

.macro next_twiddles load
    \load lr!, {r5-r10}
.endm

transforms
