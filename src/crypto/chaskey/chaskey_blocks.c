#include "base/bytes.h"
#include "crypto/chaskey/chaskey.h"

static inline __attribute__((always_inline)) void mix(uint32_t *a, uint32_t *b, unsigned bits)
{
    *a += *b;
    *b = kb_ror32(*b, 32 - bits) ^ *a;
}

void kb_chaskey12_blocks(void *chain, const uint8_t *blocks, size_t count)
{
    uint32_t *v = chain;
    uint32_t v0 = v[0], v1 = v[1], v2 = v[2], v3 = v[3];

    for (; count; count--, blocks += 16) {
        v0 ^= kb_load_le32(blocks);
        v1 ^= kb_load_le32(blocks + 4);
        v2 ^= kb_load_le32(blocks + 8);
        v3 ^= kb_load_le32(blocks + 12);
#pragma GCC unroll 12
        for (unsigned round = 0; round < 12; round++) {
            mix(&v0, &v1, 5);
            mix(&v2, &v3, 8);
            v0 = kb_ror32(v0, 16);
            mix(&v0, &v3, 13);
            mix(&v2, &v1, 7);
            v2 = kb_ror32(v2, 16);
        }
    }
    v[0] = v0;
    v[1] = v1;
    v[2] = v2;
    v[3] = v3;
}
