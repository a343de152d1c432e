#include "base/bytes.h"
#include "crypto/blake2s/blake2s.h"

/* The order in which each round takes the message's words. */
static const uint8_t orders[10][16] = {
    {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
    {14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3},
    {11, 8, 12, 0, 5, 2, 15, 13, 10, 14, 3, 6, 7, 1, 9, 4},
    {7, 9, 3, 1, 13, 12, 11, 14, 2, 6, 5, 10, 4, 0, 15, 8},
    {9, 0, 5, 7, 2, 4, 10, 15, 14, 1, 11, 12, 6, 8, 3, 13},
    {2, 12, 6, 10, 0, 11, 8, 3, 4, 13, 7, 5, 15, 14, 1, 9},
    {12, 5, 1, 15, 14, 13, 4, 10, 0, 7, 6, 3, 9, 2, 8, 11},
    {13, 11, 7, 14, 12, 1, 3, 9, 5, 0, 15, 4, 8, 6, 2, 10},
    {6, 15, 14, 9, 11, 3, 0, 8, 12, 2, 13, 7, 1, 4, 10, 5},
    {10, 2, 8, 4, 7, 6, 1, 5, 15, 11, 9, 14, 3, 12, 13, 0},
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
