/* Rows of products on a core with no carry flag. a3 is the row's factor, a4 the carry between
 * products, and a5 scratch. */

/* (word, a4) = word + limb * a3, to start a row. */
.macro first_product word, limb
    mul a5, \limb, a3
    mulhu a4, \limb, a3
    add \word, \word, a5
    sltu a5, \word, a5
    add a4, a4, a5
.endm

/* (word, carry) = word + limb * a3 + a4 */
.macro next_product word, limb, carry=a4
    mul a5, \limb, a3
    add a5, a5, a4
    sltu a4, a5, a4
    add \word, \word, a5
    sltu a5, \word, a5
    add a4, a4, a5
    mulhu a5, \limb, a3
    add \carry, a4, a5
.endm

/* Goes on with a row over pairs of a word and a limb. The last carry goes to `top`. */
.macro next_products top, word, limb, rest:vararg
    .ifb \rest
        next_product \word, \limb, \top
    .else
        next_product \word, \limb
        next_products \top, \rest
    .endif
.endm

/* Applies `op`, sw or lw, to registers and the words from `offset` past `base`. */
.macro transfer op, base, offset, register, rest:vararg
    \op \register, \offset(\base)
    .ifnb \rest
        transfer \op, \base, (\offset + 4), \rest
    .endif
.endm
