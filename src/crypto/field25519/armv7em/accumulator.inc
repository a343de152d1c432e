/* The convention of kb_field_product and kb_field_accumulator_square, which only kernels call.
 *
 * The accumulator is an element in r0 to r7. Both functions leave their result there, overwrite r8
 * to r12 and the flags, and use the lowest SCRATCH_SIZE bytes of their caller's frame. */
    .equ SCRATCH_LOW, 0 /* the low half of the 512-bit product */
    .equ SCRATCH_A, 32
    .equ SCRATCH_SPILL, 36
    .equ SCRATCH_RETURN, 40
    .equ SCRATCH_SIZE, 48

/* Single loads or stores from base + offset upwards, with the registers in any order. */
.macro transfer instruction, base, offset, registers:vararg
    .set .Lat, \offset
    .irp register, \registers
    \instruction \register, [\base, #.Lat]
    .set .Lat, .Lat + 4
    .endr
.endm
