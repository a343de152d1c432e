#include "crypto/sha2/internal.h"

/* One round, with the variables moved back under their names, so that they can stay in registers.
 */
KB_INLINE void round_in_place(uint32_t v[8], uint32_t input)
{
    sha256_round(v, 0, input);
    uint32_t newest = v[7];
#pragma GCC unroll 7
    for (unsigned i = 7; i; i--)
        v[i] = v[i - 1];
    v[0] = newest;
}

void kb_sha256_blocks_compact(void *chain, const uint8_t *blocks, size_t count)
{
    uint32_t *sum = chain;
    uint32_t v[8], w[64];

    for (; count; count--) {
        for (unsigned i = 0; i < 16; i++, blocks += 4)
            w[i] = kb_load_be32(blocks);
        for (uint32_t *ring = w; ring < w + 64 - 16; ring++) {
            uint32_t oldest = ring[0];
            sha256_expand(ring, 0);
            ring[16] = ring[0];
            ring[0] = oldest;
        }
#pragma GCC unroll 8
        for (unsigned i = 0; i < 8; i++)
            v[i] = sum[i];
        for (unsigned i = 0; i < 64; i++)
            round_in_place(v, w[i] + kb_sha256_rounds[i]);
#pragma GCC unroll 8
        for (unsigned i = 0; i < 8; i++)
            sum[i] += v[i];
    }
}
