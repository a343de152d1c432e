#include "crypto/qdsa/hash.h"

#include "base/bytes.h"
#include "base/memory.h"

enum { LANES = 25, RATE = 68, DIGEST_SIZE = 32 };

/* From FIPS 202: the low halves of constants 12 to 21, and the rotation counts modulo 32. */
static const uint32_t round_constants[] = {
    0x8000808b, 0x0000008b, 0x00008089, 0x00008003, 0x00008002,
    0x00000080, 0x0000800a, 0x8000000a, 0x80008081, 0x00008080,
};
static const uint8_t rho[LANES] = {
    0, 1, 30, 28, 27, 4, 12, 6, 23, 20, 3, 10, 11, 25, 7, 9, 13, 15, 21, 8, 18, 2, 29, 24, 14,
};

static inline __attribute__((always_inline)) uint32_t rotate_left(uint32_t lane, unsigned count)
{
    return lane << count | lane >> (-count & 31);
}

/* Lane (x, y) is lanes[x + 5y]. */
static void theta_rho_pi(uint32_t *moved, const uint32_t *lanes)
{
    uint32_t parity[5];
    for (unsigned x = 0; x < 5; x++)
        parity[x] = lanes[x] ^ lanes[x + 5] ^ lanes[x + 10] ^ lanes[x + 15] ^ lanes[x + 20];
#pragma GCC unroll 5
    for (unsigned x = 0; x < 5; x++) {
        uint32_t effect = parity[(x + 4) % 5] ^ rotate_left(parity[(x + 1) % 5], 1);
#pragma GCC unroll 5
        for (unsigned y = 0; y < 5; y++)
            moved[y + 5 * ((2 * x + 3 * y) % 5)] =
                rotate_left(lanes[x + 5 * y] ^ effect, rho[x + 5 * y]);
    }
}

static void chi(uint32_t *restrict plane, const uint32_t *restrict moved)
{
#pragma GCC unroll 5
    for (unsigned x = 0; x < 5; x++)
        plane[x] = moved[x] ^ (~moved[(x + 1) % 5] & moved[(x + 2) % 5]);
}

static void permute(uint32_t lanes[LANES])
{
    for (unsigned round = 0; round < KB_COUNT(round_constants); round++) {
        uint32_t moved[LANES];
        theta_rho_pi(moved, lanes);
        for (unsigned at = 0; at < LANES; at += 5)
            chi(lanes + at, moved + at);
        lanes[0] ^= round_constants[round];
    }
}

void kb_qdsa_hash_start(void *state)
{
    memset(state, 0, sizeof(struct kb_qdsa_sponge));
}

void kb_qdsa_hash_update(void *state, const uint8_t *bytes, size_t size)
{
    struct kb_qdsa_sponge *sponge = state;
    const uint8_t *end = bytes + size;
    uint32_t position = sponge->position;
    while (bytes != end) {
        if (position == 0 && end - bytes >= RATE && (uintptr_t)bytes % 4 == 0) {
            for (unsigned i = 0; i < RATE / 4; i++, bytes += 4)
                sponge->lanes[i] = *(const uint32_t *)bytes;
        } else {
            ((uint8_t *)sponge->lanes)[position++] = *bytes++;
            if (position < RATE)
                continue;
        }
        permute(sponge->lanes);
        position = 0;
    }
    sponge->position = position;
}

const uint8_t *kb_qdsa_hash_close(struct kb_qdsa_sponge *sponge)
{
    uint8_t *block = (uint8_t *)sponge->lanes;
    memset(block + sponge->position, 0, RATE - sponge->position);
    block[sponge->position] = 0x01;
    block[RATE - 1] |= 0x80;
    permute(sponge->lanes);
    return block;
}

static void finish(void *state, uint8_t *digest)
{
    memcpy(digest, kb_qdsa_hash_close(state), DIGEST_SIZE);
}

const struct kb_hash kb_qdsa_hash = {kb_qdsa_hash_start, kb_qdsa_hash_update, finish, DIGEST_SIZE};
