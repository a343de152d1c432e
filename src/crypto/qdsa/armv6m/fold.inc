/* Makes top:w3:w2:w1:w0 less than 2^127 + 2 top + 2, with the same residue. Leaves top zero. */
.macro fold w0, w1, w2, w3, top
    lsls \w3, #1
    adcs \top, \top
    lsrs \w3, #1
    adds \w0, \top
    movs \top, #0
    adcs \w1, \top
    adcs \w2, \top
    adcs \w3, \top
.endm

/* Makes it at most p, after that. Where bit 127 is set the rest is small, so nothing carries. */
.macro fold_again w0, w3, zero
    lsls \w3, #1
    adcs \w0, \zero
    lsrs \w3, #1
.endm
