#include "base/bytes.h"
#include "crypto/blake2s/blake2s.h"

#define ROUND(...) {__VA_ARGS__},
static const uint8_t orders[10][16] = {
#include "orders.inc"
};

/* G number i of a round: four columns, then four diagonals. */
static inline __attribute__((always_inline)) void mix(uint32_t v[16], unsigned i, uint32_t x,
                                                      uint32_t y)
{
    unsigned slant = i / 4;
    uint32_t *a = v + i % 4;
    uint32_t *b = v + 4 + (i + slant) % 4;
    uint32_t *c = v + 8 + (i + 2 * slant) % 4;
    uint32_t *d = v + 12 + (i + 3 * slant) % 4;

    *a += *b + x;
    *d = kb_ror32(*d ^ *a, 16);
    *c += *d;
    *b = kb_ror32(*b ^ *c, 12);
    *a += *b + y;
    *d = kb_ror32(*d ^ *a, 8);
    *c += *d;
    *b = kb_ror32(*b ^ *c, 7);
}

void kb_blake2s_blocks(void *state, const uint8_t *blocks, size_t count)
{
    struct kb_blake2s_state *blake = state;
    uint32_t v[16], m[16];

    for (; count; count--, blocks += KB_BLAKE2S_BLOCK_SIZE) {
        for (unsigned i = 0; i < 16; i++)
            m[i] = kb_load_le32(blocks + 4 * i);
#pragma GCC unroll 8
        for (unsigned i = 0; i < 8; i++) {
            v[i] = blake->chain[i];
            v[8 + i] = kb_blake2s_start[i];
        }
        blake->total += KB_BLAKE2S_BLOCK_SIZE;
        v[12] ^= blake->total;
        v[14] ^= blake->last;
        for (unsigned round = 0; round < 10; round++) {
#pragma GCC unroll 8
            for (unsigned i = 0; i < 8; i++)
                mix(v, i, m[orders[round][2 * i]], m[orders[round][2 * i + 1]]);
        }
#pragma GCC unroll 8
        for (unsigned i = 0; i < 8; i++)
            blake->chain[i] ^= v[i] ^ v[8 + i];
    }
}
