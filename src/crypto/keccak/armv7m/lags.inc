/* Lazy rotations. No word is ever rotated by an instruction of its own: each has a fixed `lag`, the
 * left rotation that it is still owed, and the barrel shifter evens out the lags of two operands.
 *
 * A word out of chi has the lag of theta's effect on its origin, plus its turn. The effect on column
 * x has the lag of the parity of column x - 1, and that the lag of one chosen word, its anchor. To
 * end the circle, lane (0, 0) keeps lag 0 and anchors column 0, so the effect on column 1 has lag 0;
 * every other column is anchored by the lane that comes from column 1. The lags are thus the same
 * after every round, and the state keeps them between calls. */
#include "crypto/keccak/geometry.inc"

/* Sets `anchor` to the plane of column x's anchor, and `parity_lag`. */
.macro set_parity_lag x, h
    .set anchor, 0
    .if (\x) % 5
        .set anchor, (2 + 3 * (\x)) % 5
    .endif
    set_origin ((\x)%5), anchor, \h
    .set parity_lag, turn
.endm

/* Sets `lag` for word (x, y, h). */
.macro set_lag x, y, h
    .set lag, 0
    .if (\x) + (\y)
        set_origin \x, \y, \h
        .set lag, turn
        .set effect_column, from_x + 4
        .set effect_half, from_h
        set_parity_lag effect_column, effect_half
        .set lag, lag + parity_lag
    .endif
.endm

/* to = a OP b, with the lag of a. */
.macro lagged op, to, a, a_lag, b, b_lag
    .if ((\a_lag) - (\b_lag)) & 31
        \op \to, \a, \b, ror #((\a_lag) - (\b_lag)) & 31
    .else
        \op \to, \a, \b
    .endif
.endm

/* A byte for each word of the state: its lag times `sign`. */
.macro lag_table sign
    .irp y, 0, 1, 2, 3, 4
        .irp x, 0, 1, 2, 3, 4
            .irp h, 0, 1
                set_lag \x, \y, \h
                .byte (\sign * lag) & 31
            .endr
        .endr
    .endr
.endm
