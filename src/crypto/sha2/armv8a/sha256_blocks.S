/* void kb_sha256_blocks(uint32_t chain[8], const uint8_t *blocks, size_t count)
 *
 * With the SHA-256 instructions; a core without them runs the compact C. Needs EL1 or above, to
 * read the ID register. v0, v1: a-d, e-h. v4-v7: the last 16 words. v16-v31: the constants. */
#include "base/kernel.inc"

    .arch   armv8-a+sha2

#define ISAR0_SHA2 0xf000

/* Four rounds on the words in w0, which then become those of 16 rounds later. */
.macro four_rounds k, expand, w0, w1, w2, w3
    add     v2.4s, \w0\().4s, v\k\().4s
    mov     v3.16b, v0.16b
    sha256h q0, q1, v2.4s
    sha256h2 q1, q3, v2.4s
    .if \expand
    sha256su0 \w0\().4s, \w1\().4s
    sha256su1 \w0\().4s, \w2\().4s, \w3\().4s
    .endif
.endm

.macro sixteen_rounds k0, k1, k2, k3, expand=1
    four_rounds \k0, \expand, v4, v5, v6, v7
    four_rounds \k1, \expand, v5, v6, v7, v4
    four_rounds \k2, \expand, v6, v7, v4, v5
    four_rounds \k3, \expand, v7, v4, v5, v6
.endm

function kb_sha256_blocks
    mrs     x3, id_aa64isar0_el1
    tst     x3, #ISAR0_SHA2
    b.ne    1f
    b       kb_sha256_blocks_compact

1:  cbz     x2, 3f
    adrp    x3, kb_sha256_rounds
    add     x3, x3, :lo12:kb_sha256_rounds
    ld1     {v16.4s-v19.4s}, [x3], #64
    ld1     {v20.4s-v23.4s}, [x3], #64
    ld1     {v24.4s-v27.4s}, [x3], #64
    ld1     {v28.4s-v31.4s}, [x3]
    ld1     {v0.4s, v1.4s}, [x0]

2:  ld1     {v4.16b-v7.16b}, [x1], #64
    .irp    w, v4, v5, v6, v7
    rev32   \w\().16b, \w\().16b
    .endr
    sixteen_rounds 16, 17, 18, 19
    sixteen_rounds 20, 21, 22, 23
    sixteen_rounds 24, 25, 26, 27
    sixteen_rounds 28, 29, 30, 31, expand=0
    ld1     {v2.4s, v3.4s}, [x0]
    add     v0.4s, v0.4s, v2.4s
    add     v1.4s, v1.4s, v3.4s
    st1     {v0.4s, v1.4s}, [x0]
    subs    x2, x2, #1
    b.ne    2b
3:  ret
end_function kb_sha256_blocks
