/* Keccak-f[1600] on plain 64-bit lanes, step by step as in FIPS 202. Lane (x, y) is lanes[x + 5y].
 */
#include "crypto/keccak/permute.h"

#include "base/bytes.h"

static const uint32_t round_constants[2 * KB_KECCAK_ROUNDS] = {
#include "crypto/keccak/constants_plain.inc"
};

static const uint8_t rho[KB_KECCAK_LANES] = {
    0, 1, 62, 28, 27, 36, 44, 6, 55, 20, 3, 10, 43, 25, 39, 41, 45, 15, 21, 8, 18, 2, 61, 56, 14,
};

static uint64_t rotate_left(uint64_t lane, unsigned count)
{
    return lane << count | lane >> (-count & 63);
}

static void theta_rho_pi(uint64_t *moved, const uint64_t *lanes)
{
    uint64_t parity[5];
#pragma GCC unroll 5
    for (unsigned x = 0; x < 5; x++)
        parity[x] = lanes[x] ^ lanes[x + 5] ^ lanes[x + 10] ^ lanes[x + 15] ^ lanes[x + 20];
#pragma GCC unroll 5
    for (unsigned x = 0; x < 5; x++) {
        uint64_t effect = parity[(x + 4) % 5] ^ rotate_left(parity[(x + 1) % 5], 1);
#pragma GCC unroll 5
        for (unsigned y = 0; y < 5; y++)
            moved[y + 5 * ((2 * x + 3 * y) % 5)] =
                rotate_left(lanes[x + 5 * y] ^ effect, rho[x + 5 * y]);
    }
}

static void chi(uint64_t *plane, const uint64_t *moved)
{
#pragma GCC unroll 5
    for (unsigned x = 0; x < 5; x++)
        plane[x] = moved[x] ^ (~moved[(x + 1) % 5] & moved[(x + 2) % 5]);
}

void kb_keccak_permute(uint64_t lanes[KB_KECCAK_LANES])
{
    for (unsigned round = 0; round < KB_KECCAK_ROUNDS; round++) {
        uint64_t moved[KB_KECCAK_LANES];
        theta_rho_pi(moved, lanes);
        for (unsigned y = 0; y < 5; y++)
            chi(lanes + 5 * y, moved + 5 * y);
        lanes[0] ^= round_constants[2 * round] | (uint64_t)round_constants[2 * round + 1] << 32;
    }
}

void kb_keccak_xor_lanes(uint64_t *lanes, size_t first, const uint8_t *bytes, size_t count)
{
    for (lanes += first; count--; bytes += KB_KECCAK_LANE_SIZE)
        *lanes++ ^= kb_load_le32(bytes) | (uint64_t)kb_load_le32(bytes + 4) << 32;
}

void kb_keccak_read_lanes(const uint64_t *lanes, size_t first, uint8_t *bytes, size_t count)
{
    for (lanes += first; count--; bytes += KB_KECCAK_LANE_SIZE, lanes++) {
        kb_store_le32(bytes, (uint32_t)*lanes);
        kb_store_le32(bytes + 4, (uint32_t)(*lanes >> 32));
    }
}
