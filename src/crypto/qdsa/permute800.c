/* Keccak-p[800, 10], step by step as in FIPS 202. */
#include "crypto/qdsa/hash.h"

static const uint8_t rho[KB_QDSA_LANES] = {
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

void kb_qdsa_permute(uint32_t lanes[KB_QDSA_LANES])
{
    for (unsigned round = 0; round < KB_QDSA_ROUNDS; round++) {
        uint32_t moved[KB_QDSA_LANES];
        theta_rho_pi(moved, lanes);
        for (unsigned at = 0; at < KB_QDSA_LANES; at += 5)
            chi(lanes + at, moved + at);
        lanes[0] ^= kb_qdsa_round_constants[round];
    }
}
