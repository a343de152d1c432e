/* void kb_sha512_blocks(uint64_t chain[8], const uint8_t *blocks, size_t count)
 *
 * With Armv8.2's SHA-512 instructions; a core without them runs the compact C. Needs EL1 or above,
 * to read the ID register. v0-v3: the working variables in pairs. v16-v23: the last 16 words. */
#include "base/kernel.inc"

    .arch   armv8.2-a+sha3

#define ISAR0_SHA512_BIT 13

/* Two rounds on the words in w0, which then become those of 16 rounds later. The pairs stay in
 * their registers and the names move: gh becomes the next ab, and cd the next ef. */
.macro two_rounds expand, ab, cd, ef, gh, w0, w1, w4, w5, w7
    ld1     {v4.2d}, [x3], #16
    ext     v5.16b, v\ef\().16b, v\gh\().16b, #8    /* f, g */
    ext     v6.16b, v\cd\().16b, v\ef\().16b, #8    /* d, e */
    add     v4.2d, v4.2d, v\w0\().2d
    ext     v4.16b, v4.16b, v4.16b, #8              /* h takes the earlier word */
    add     v\gh\().2d, v\gh\().2d, v4.2d
    sha512h q\gh, q5, v6.2d                         /* T1 of both rounds */
    mov     v7.16b, v\cd\().16b
    add     v\cd\().2d, v\cd\().2d, v\gh\().2d
    sha512h2 q\gh, q7, v\ab\().2d
    .if \expand
    ext     v4.16b, v\w4\().16b, v\w5\().16b, #8
    sha512su0 v\w0\().2d, v\w1\().2d
    sha512su1 v\w0\().2d, v\w7\().2d, v4.2d
    .endif
.endm

.macro sixteen_rounds expand
    two_rounds \expand, 0, 1, 2, 3, 16, 17, 20, 21, 23
    two_rounds \expand, 3, 0, 1, 2, 17, 18, 21, 22, 16
    two_rounds \expand, 2, 3, 0, 1, 18, 19, 22, 23, 17
    two_rounds \expand, 1, 2, 3, 0, 19, 20, 23, 16, 18
    two_rounds \expand, 0, 1, 2, 3, 20, 21, 16, 17, 19
    two_rounds \expand, 3, 0, 1, 2, 21, 22, 17, 18, 20
    two_rounds \expand, 2, 3, 0, 1, 22, 23, 18, 19, 21
    two_rounds \expand, 1, 2, 3, 0, 23, 16, 19, 20, 22
.endm

function kb_sha512_blocks
    mrs     x3, id_aa64isar0_el1
    tbnz    x3, #ISAR0_SHA512_BIT, 1f
    b       kb_sha512_blocks_compact

1:  cbz     x2, 4f
    ld1     {v0.2d-v3.2d}, [x0]

2:  ld1     {v16.16b-v19.16b}, [x1], #64
    ld1     {v20.16b-v23.16b}, [x1], #64
    .irp    w, v16, v17, v18, v19, v20, v21, v22, v23
    rev64   \w\().16b, \w\().16b
    .endr
    adrp    x3, kb_sha512_rounds
    add     x3, x3, :lo12:kb_sha512_rounds
    mov     w4, #4
3:  sixteen_rounds expand=1
    subs    w4, w4, #1
    b.ne    3b
    sixteen_rounds expand=0

    ld1     {v4.2d-v7.2d}, [x0]
    add     v0.2d, v0.2d, v4.2d
    add     v1.2d, v1.2d, v5.2d
    add     v2.2d, v2.2d, v6.2d
    add     v3.2d, v3.2d, v7.2d
    st1     {v0.2d-v3.2d}, [x0]
    subs    x2, x2, #1
    b.ne    2b
4:  ret
end_function kb_sha512_blocks
