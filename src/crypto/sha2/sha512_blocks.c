#include "crypto/sha2/internal.h"

void kb_sha512_blocks(void *chain, const uint8_t *blocks, size_t count)
{
    uint64_t *sum = chain;
    uint64_t v[8], w[16];

    for (; count; count--, blocks += KB_SHA512_BLOCK_SIZE) {
        for (unsigned i = 0; i < 8; i++)
            v[i] = sum[i];
        for (unsigned i = 0; i < 16; i++)
            w[i] = (uint64_t)kb_load_be32(blocks + 8 * i) << 32 | kb_load_be32(blocks + 8 * i + 4);
        for (unsigned done = 0; done < 80; done += 8) {
            for (unsigned i = done; done >= 16 && i < done + 8; i++)
                sha512_expand(w, i);
#pragma GCC unroll 8
            for (unsigned i = 0; i < 8; i++)
                sha512_round(v, i, w[done % 16 + i] + kb_sha512_rounds[done + i]);
        }
        for (unsigned i = 0; i < 8; i++)
            sum[i] += v[i];
    }
}
