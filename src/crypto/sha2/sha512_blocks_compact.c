#include "crypto/sha2/internal.h"

void kb_sha512_blocks_compact(void *chain, const uint8_t *blocks, size_t count)
{
    uint64_t *sum = chain;
    uint64_t v[8], w[16];

    for (; count; count--) {
        for (unsigned i = 0; i < 8; i++)
            v[i] = sum[i];
        for (unsigned i = 0; i < 80; i++) {
            if (i < 16) {
                w[i] = (uint64_t)kb_load_be32(blocks) << 32 | kb_load_be32(blocks + 4);
                blocks += 8;
            } else {
                sha512_expand(w, i);
            }
            sha512_round(v, i, w[i % 16] + kb_sha512_rounds[i]);
        }
        for (unsigned i = 0; i < 8; i++)
            sum[i] += v[i];
    }
}
