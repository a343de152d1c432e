/* Polynomials and private keys as strings of bits. */
#include "base/memory.h"
#include "mldsa/lattice.h"

enum {
    T0_TOP = 1 << (KB_MLDSA_DROPPED_BITS - 1),
    SEEDS_SIZE = offsetof(struct mldsa_secret, s1),
};

static uint8_t *pack(uint8_t *bytes, const kb_mldsa_poly poly, unsigned bits, int32_t top,
                     int32_t sign)
{
    uint32_t pending = 0;
    for (unsigned i = 0, held = 0; i < KB_MLDSA_N; i++) {
        pending |= ((uint32_t)(top + sign * poly[i]) & ((1U << bits) - 1)) << held;
        for (held += bits; held >= 8; held -= 8, pending >>= 8)
            *bytes++ = (uint8_t)pending;
    }
    return bytes;
}

uint8_t *mldsa_pack_plain(uint8_t *bytes, const kb_mldsa_poly poly, unsigned bits)
{
    return pack(bytes, poly, bits, 0, 1);
}

uint8_t *mldsa_pack(uint8_t *bytes, const kb_mldsa_poly poly, unsigned bits, int32_t top)
{
    return pack(bytes, poly, bits, top, -1);
}

const uint8_t *mldsa_unpack(kb_mldsa_poly poly, const uint8_t *bytes, unsigned bits, int32_t top)
{
    uint32_t pending = 0;
    for (unsigned i = 0, held = 0; i < KB_MLDSA_N; i++, held -= bits, pending >>= bits) {
        for (; held < bits; held += 8)
            pending |= (uint32_t)*bytes++ << held;
        poly[i] = top - (int32_t)(pending & ((1U << bits) - 1));
    }
    return bytes;
}

static unsigned secret_bits(const struct kb_mldsa_set *set)
{
    return set->secret_max == 2 ? 3 : 4;
}

size_t mldsa_secret_size(const struct kb_mldsa_set *set)
{
    unsigned bits =
        set->columns * secret_bits(set) + set->rows * (secret_bits(set) + KB_MLDSA_DROPPED_BITS);
    return SEEDS_SIZE + bits * (KB_MLDSA_N / 8);
}

void mldsa_encode_secret(const struct kb_mldsa_set *set, const struct mldsa_secret *secret,
                         uint8_t *bytes)
{
    memcpy(bytes, secret, SEEDS_SIZE);
    bytes += SEEDS_SIZE;
    for (unsigned column = 0; column < set->columns; column++)
        bytes = mldsa_pack(bytes, secret->s1[column], secret_bits(set), set->secret_max);
    for (unsigned row = 0; row < set->rows; row++)
        bytes = mldsa_pack(bytes, secret->s2[row], secret_bits(set), set->secret_max);
    for (unsigned row = 0; row < set->rows; row++)
        bytes = mldsa_pack(bytes, secret->t0[row], KB_MLDSA_DROPPED_BITS, T0_TOP);
}

void mldsa_decode_secret(const struct kb_mldsa_set *set, struct mldsa_secret *secret,
                         const uint8_t *bytes)
{
    memcpy(secret, bytes, SEEDS_SIZE);
    mldsa_reveal(secret->rho, sizeof secret->rho); /* it starts the public key */
    bytes += SEEDS_SIZE;
    for (unsigned column = 0; column < set->columns; column++)
        bytes = mldsa_unpack(secret->s1[column], bytes, secret_bits(set), set->secret_max);
    for (unsigned row = 0; row < set->rows; row++)
        bytes = mldsa_unpack(secret->s2[row], bytes, secret_bits(set), set->secret_max);
    for (unsigned row = 0; row < set->rows; row++)
        bytes = mldsa_unpack(secret->t0[row], bytes, KB_MLDSA_DROPPED_BITS, T0_TOP);
}
