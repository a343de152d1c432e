#include "crypto/sha2/internal.h"

void kb_sha256_blocks(void *chain, const uint8_t *blocks, size_t count)
{
    uint32_t *sum = chain;
    uint32_t v[8], w[16];

    for (; count; count--, blocks += KB_SHA256_BLOCK_SIZE) {
        for (unsigned i = 0; i < 8; i++)
            v[i] = sum[i];
        for (unsigned i = 0; i < 16; i++)
            w[i] = kb_load_be32(blocks + 4 * i);
        for (unsigned done = 0; done < 64; done += 16) {
#pragma GCC unroll 16
            for (unsigned i = 0; i < 16; i++) {
                if (done)
                    sha256_expand(w, i);
                sha256_round(v, i, w[i] + kb_sha256_rounds[done + i]);
            }
        }
        for (unsigned i = 0; i < 8; i++)
            sum[i] += v[i];
    }
}
