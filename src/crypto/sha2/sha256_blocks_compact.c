#include "crypto/sha2/internal.h"

void kb_sha256_blocks_compact(void *chain, const uint8_t *blocks, size_t count)
{
    uint32_t *sum = chain;
    uint32_t v[8], w[16];

    for (; count; count--) {
        for (unsigned i = 0; i < 8; i++)
            v[i] = sum[i];
        for (unsigned i = 0; i < 64; i++) {
            if (i < 16) {
                w[i] = kb_load_be32(blocks);
                blocks += 4;
            } else {
                sha256_expand(w, i);
            }
            sha256_round(v, i, w[i % 16] + kb_sha256_rounds[i]);
        }
        for (unsigned i = 0; i < 8; i++)
            sum[i] += v[i];
    }
}
