/* Keccak-f[1600] for RV32I, on interleaved lanes (see geometry.inc).
 *
 * The loop is one round, between the state and a copy on the stack, which then change places. Each
 * word is loaded and stored once: the next round's parities are summed as chi makes the words.
 * Theta's effect on columns 1 and 3 is kept inverted, which saves three in five of chi's inversions.
 *
 *   s0, s1             from and to
 *   a0-a4, a5          a half plane by the column it came from, and a temporary
 *   t0-t6, a6, a7, ra  the parities
 *   s2-s11             the effects */
#include "base/kernel.inc"
#include "crypto/keccak/geometry.inc"

#define PARITIES t0, t1, t2, t3, t4, t5, t6, a6, a7, ra
#define EFFECTS  s2, s3, s4, s5, s6, s7, s8, s9, s10, s11

.set NEXT_CONSTANT, 0
.set COPY, 8
.set FRAME, 208

/* Runs `action REGISTER, first, second` on the register at `index` in the list. */
.macro pick index, action, first, second, register, more:vararg
    .if \index
        pick (\index-1), \action, \first, \second, \more
    .else
        \action \register, \first, \second
    .endif
.endm

.macro xor_into other, word, unused
    xor \word, \word, \other
.endm

.macro add_to_parity parity, word, y
    .if \y
        xor \parity, \parity, \word
    .else
        mv \parity, \word
    .endif
.endm

/* The effect on a column, from the parities to its left and right. */
.macro effect even, odd, left_even, left_odd, right_even, right_odd
    slli a4, \right_odd, 1
    srli a5, \right_odd, 31
    or a4, a4, a5
    xor \even, \left_even, a4
    xor \odd, \left_odd, \right_even
.endm

/* Theta, rho and pi for the word of half plane (y, h) that comes from `column`. */
.macro gather column, y, h
    set_origin ((\column+2*\y)%5), \y, \h
    lw a\column, from_offset(s0)
    pick (2*\column+from_h), xor_into, a\column, 0, EFFECTS
    .if turn % 32
        srli a5, a\column, 32 - turn
        slli a\column, a\column, turn
        or a\column, a\column, a5
    .endif
.endm

/* Stores the word that chi made in the place of the one from `column`. */
.macro put word, column, y, h
    .set x, (\column + 2 * \y) % 5
    sw \word, 8 * (x + 5 * \y) + 4 * \h(s1)
    pick (2*x+\h), add_to_parity, \word, \y, PARITIES
.endm

/* Word x is a_x + (not a_x+1 and a_x+2), where a1 and a3 come inverted. */
.macro half_plane y, h
    .irp column, 0, 1, 2, 3, 4
        gather \column, \y, \h
    .endr
    and a5, a1, a2
    xor a5, a5, a0
    put a5, 0, \y, \h
    or a5, a2, a3
    xor a5, a5, a1
    put a5, 1, \y, \h
    and a5, a3, a4
    xor a5, a5, a2
    put a5, 2, \y, \h
    not a5, a0
    or a5, a5, a4
    xor a5, a5, a3
    put a5, 3, \y, \h
    or a0, a0, a1
    xor a0, a0, a4
    not a0, a0
    put a0, 4, \y, \h
.endm

/* void kb_keccak_permute(uint64_t lanes[25]) */
function kb_keccak_permute
    enter_frame 12, FRAME
    mv s0, a0
    addi s1, sp, COPY
    .irp parity, PARITIES
        li \parity, 0
    .endr
    addi a1, a0, 200
1:  .set offset, 0
    .irp parity, PARITIES
        lw a5, offset(a0)
        xor \parity, \parity, a5
        .set offset, offset + 4
    .endr
    addi a0, a0, 40
    bne a0, a1, 1b
    lla a0, .Lconstants
.Lround:
    sw a0, NEXT_CONSTANT(sp)
    effect s2, s3, a7, ra, t2, t3
    effect s4, s5, t0, t1, t4, t5
    effect s6, s7, t2, t3, t6, a6
    effect s8, s9, t4, t5, a7, ra
    effect s10, s11, t6, a6, t0, t1
    .irp inverted, s4, s5, s8, s9
        not \inverted, \inverted
    .endr
    .irp y, 0, 1, 2, 3, 4
        half_plane \y, 0
        half_plane \y, 1
    .endr

    lw a0, NEXT_CONSTANT(sp)
    .irp h, 0, 1
        lw a1, 4 * \h(a0)
        lw a2, 4 * \h(s1)
        xor a2, a2, a1
        sw a2, 4 * \h(s1)
        xor t\h, t\h, a1
    .endr
    mv a2, s0
    mv s0, s1
    mv s1, a2
    addi a0, a0, 8
    lla a1, .Lconstants + 8 * 24
    bne a0, a1, .Lround
    leave_frame 12, FRAME
end_function kb_keccak_permute

    .section .rodata.kb_keccak_constants, "a"
    .balign 4
.Lconstants:
#include "crypto/keccak/constants_interleaved.inc"

/* Interleaving moves a bit's place (word, b4..b0) to (b0, word, b4..b1): five exchanges between
 * the two words a4 and a5, with a1 as a temporary and the masks in t0-t4. */
.macro exchange distance, mask
    srli a1, a4, \distance
    xor a1, a1, a5
    and a1, a1, \mask
    xor a5, a5, a1
    slli a1, a1, \distance
    xor a4, a4, a1
.endm

.macro start_lanes
    slli a1, a1, 3
    add a0, a0, a1
    li t0, 0x55555555
    li t1, 0x33333333
    li t2, 0x0f0f0f0f
    li t3, 0x00ff00ff
    li t4, 0x0000ffff
.endm

.macro load_bytes word, offset
    lbu \word, \offset + 3(a2)
    .irp i, 2, 1, 0
        lbu a1, \offset + \i(a2)
        slli \word, \word, 8
        or \word, \word, a1
    .endr
.endm

.macro store_bytes word, offset
    sb \word, \offset(a2)
    .irp i, 1, 2, 3
        srli \word, \word, 8
        sb \word, \offset + \i(a2)
    .endr
.endm

/* void kb_keccak_xor_lanes(uint64_t *lanes, size_t first, const uint8_t *bytes, size_t count) */
function kb_keccak_xor_lanes
    start_lanes
    andi t5, a2, 3
1:  bnez t5, 3f
    lw a4, 0(a2)
    lw a5, 4(a2)
2:  exchange 16, t4
    exchange 8, t3
    exchange 4, t2
    exchange 2, t1
    exchange 1, t0
    lw a1, 0(a0)
    xor a4, a4, a1
    sw a4, 0(a0)
    lw a1, 4(a0)
    xor a5, a5, a1
    sw a5, 4(a0)
    addi a0, a0, 8
    addi a2, a2, 8
    addi a3, a3, -1
    bnez a3, 1b
    ret
3:  load_bytes a4, 0
    load_bytes a5, 4
    j 2b
end_function kb_keccak_xor_lanes

/* void kb_keccak_read_lanes(const uint64_t *lanes, size_t first, uint8_t *bytes, size_t count) */
function kb_keccak_read_lanes
    start_lanes
1:  lw a4, 0(a0)
    lw a5, 4(a0)
    exchange 1, t0
    exchange 2, t1
    exchange 4, t2
    exchange 8, t3
    exchange 16, t4
    store_bytes a4, 0
    store_bytes a5, 4
    addi a0, a0, 8
    addi a2, a2, 8
    addi a3, a3, -1
    bnez a3, 1b
    ret
end_function kb_keccak_read_lanes
