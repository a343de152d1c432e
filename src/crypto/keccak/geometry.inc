/* Where rho and pi move things, worked out by the assembler for every Keccak-f[1600] kernel.
 *
 * An interleaved lane is two words: half 0 has its even bits and half 1 its odd bits. Rotating the
 * lane then rotates each word on its own, and exchanges the two if the count is odd. Word (x, y, h)
 * lies at byte 8 (x + 5y) + 4h. */

/* Sets `rho` to the rotation count of lane (x, y). */
.macro set_rho x, y
    .set rho_lane, 0
    .irp count, 0,1,62,28,27, 36,44,6,55,20, 3,10,43,25,39, 41,45,15,21,8, 18,2,61,56,14
        .if rho_lane == (\x) + 5 * (\y)
            .set rho, \count
        .endif
        .set rho_lane, rho_lane + 1
    .endr
.endm

/* Rho and pi make word (x, y, h) of word (from_x, from_y, from_h), rotated left by `turn`. */
.macro set_origin x, y, h
    .set from_x, ((\x) + 3 * (\y)) % 5
    .set from_y, \x
    set_rho from_x, from_y
    .set from_h, ((\h) + rho) % 2
    .set from_offset, 8 * (from_x + 5 * from_y) + 4 * from_h
    .set turn, (rho + from_h) / 2
.endm

/* The other way: word (x, y, h) goes to (to_x, to_y, to_h), rotated left by `turn`. */
.macro set_destination x, y, h
    .set to_x, \y
    .set to_y, (2 * (\x) + 3 * (\y)) % 5
    set_rho \x, \y
    .set to_h, ((\h) + rho) % 2
    .set turn, (rho + (\h)) / 2
.endm
