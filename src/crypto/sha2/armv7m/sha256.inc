/* The functions of SHA-256, for its three kernels. t is scratch. */

/* h += Sigma1(e) + Ch(e, f, g) */
.macro begin_round e, f, g, h, t
    eor \t, \e, \e, ror #5
    eor \t, \t, \e, ror #19
    add \h, \h, \t, ror #6
    eor \t, \f, \g
    and \t, \e
    eor \t, \g
    add \h, \t
.endm

/* d += h, then h += Sigma0(a) + Maj(a, b, c). Leaves a ^ b in t. */
.macro end_round a, b, d, h, t, bc
    add \d, \h
    eor \t, \a, \a, ror #11
    eor \t, \t, \a, ror #20
    add \h, \h, \t, ror #2
    eor \t, \a, \b
    ands \bc, \t
    eor \bc, \b
    add \h, \bc
.endm

.macro small_sigma t, x, first, second, shift
    lsrs \t, \x, #\shift
    eor \t, \t, \x, ror #\first
    eor \t, \t, \x, ror #\second
.endm
