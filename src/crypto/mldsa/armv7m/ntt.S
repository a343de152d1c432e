/* kb_mldsa_ntt and kb_mldsa_inverse_ntt with one long multiplication to a butterfly. Ranges and
 * registers are in ntt.inc; lr takes the unwanted low word, so the twiddles' place is on the stack. */
#include "crypto/mldsa/armv7m/ntt.inc"

/* r12 = x zeta; changes x. */
.macro twist x, value, quotient
    mul r12, \x, \value
    smull lr, \x, \x, \quotient
    mls r12, \x, r11, r12
.endm

.macro forward a, b, value, quotient
    twist \b, \value, \quotient
    sub \b, \a, r12
    add \a, r12
.endm

.macro backward a, b, value, quotient
    sub r12, \b, \a
    add \a, \b
    mul \b, r12, \value
    smull lr, r12, r12, \quotient
    mls \b, r12, r11, \b
.endm

.macro start_twiddles offset
    ldr r1, =kb_mldsa_twiddles + \offset
    str r1, [sp, #SPARE]
.endm

.macro next_twiddles load
    ldr r1, [sp, #SPARE]
    \load r1!, {r5-r10}
    str r1, [sp, #SPARE]
.endm

transforms
