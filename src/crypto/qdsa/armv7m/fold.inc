/* Reduces top:w3:w2:w1:w0 to at most 2^127 - 1, for a top below 2^30. If the sum reaches bit 127,
 * what lies below is less than the addend, so the second fold cannot carry. */
.macro fold w0, w1, w2, w3, top
    lsls \w3, \w3, #1
    adcs \top, \top
    lsrs \w3, \w3, #1
    adds \w0, \top
    adcs \w1, #0
    adcs \w2, #0
    adc \w3, #0
    add \w0, \w0, \w3, lsr #31
    bic \w3, #0x80000000
.endm
