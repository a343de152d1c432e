/* Keccak-f[1600] in loops. Rotation counts and round constants are computed, as in FIPS 202. */
#include "crypto/keccak/permute.h"

/* The lanes in the order in which pi moves each onto the next, starting from lane 1. */
static const uint8_t pi_cycle[KB_KECCAK_LANES - 1] = {
    10, 7, 11, 17, 18, 3, 5, 16, 8, 21, 24, 4, 15, 23, 19, 13, 12, 2, 20, 14, 22, 9, 6, 1,
};

static void theta(uint64_t *lanes)
{
    uint64_t parity[10]; /* twice over, so that no index wraps */
    for (unsigned x = 0; x < 5; x++) {
        const uint64_t *column = lanes + x;
        parity[x] = parity[x + 5] = column[0] ^ column[5] ^ column[10] ^ column[15] ^ column[20];
    }
    for (unsigned x = 0; x < 5; x++) {
        uint64_t effect = parity[x + 4] ^ (parity[x + 1] << 1 | parity[x + 1] >> 63);
        for (unsigned i = x; i < KB_KECCAK_LANES; i += 5)
            lanes[i] ^= effect;
    }
}

/* The rotation counts are the triangular numbers, none of which is a multiple of 64. */
static void rho_pi(uint64_t *lanes)
{
    uint64_t moving = lanes[1];
    unsigned count = 0;
    for (unsigned step = 0; step < sizeof pi_cycle; step++) {
        uint64_t displaced = lanes[pi_cycle[step]];
        count = (count + step + 1) % 64;
        lanes[pi_cycle[step]] = moving << count | moving >> (64 - count);
        moving = displaced;
    }
}

static void chi(uint64_t *lanes)
{
    for (uint64_t *plane = lanes; plane < lanes + KB_KECCAK_LANES; plane += 5) {
        uint64_t first = plane[0];
        uint64_t second = plane[1];
        for (unsigned x = 0; x < 3; x++)
            plane[x] ^= ~plane[x + 1] & plane[x + 2];
        plane[3] ^= ~plane[4] & first;
        plane[4] ^= ~first & second;
    }
}

/* Seven bits of the shift register x^8 + x^6 + x^5 + x^4 + 1 go to positions 2^j - 1. */
static unsigned iota(uint64_t *lanes, unsigned shift_register)
{
    for (unsigned bit = 1; bit <= 64; bit *= 2) {
        lanes[0] ^= (uint64_t)(shift_register & 1) << (bit - 1);
        shift_register = shift_register << 1 ^ (shift_register >> 7) * 0x171;
    }
    return shift_register;
}

void kb_keccak_small_permute(uint64_t lanes[KB_KECCAK_LANES])
{
    unsigned shift_register = 1;
    for (unsigned round = 0; round < KB_KECCAK_ROUNDS; round++) {
        theta(lanes);
        rho_pi(lanes);
        chi(lanes);
        shift_register = iota(lanes, shift_register);
    }
}
