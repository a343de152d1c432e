/* The least-flash sponge. */
#include "base/memory.h"
#include "crypto/keccak/permute.h"

void kb_keccak_small_start(struct kb_keccak *sponge, size_t rate)
{
    memset(sponge, 0, sizeof *sponge);
    sponge->rate = (uint32_t)rate;
}

/* Inlined, since the permutation below it is the deepest call of a verifier. */
static inline __attribute__((always_inline)) uint8_t *next_byte(struct kb_keccak *sponge)
{
    uint32_t position = sponge->position;
    if (position == sponge->rate) {
        kb_keccak_small_permute(sponge->lanes);
        position = 0;
    }
    sponge->position = position + 1;
    return (uint8_t *)sponge->lanes + position;
}

void kb_keccak_small_absorb(struct kb_keccak *sponge, const uint8_t *bytes, size_t size)
{
    while (size--)
        *next_byte(sponge) ^= *bytes++;
}

void kb_keccak_small_finish(struct kb_keccak *sponge, uint8_t suffix)
{
    *next_byte(sponge) ^= suffix;
    sponge->position = sponge->rate;
    ((uint8_t *)sponge->lanes)[sponge->rate - 1] ^= 0x80;
}

void kb_keccak_small_squeeze(struct kb_keccak *sponge, uint8_t *bytes, size_t size)
{
    while (size--)
        *bytes++ = *next_byte(sponge);
}
