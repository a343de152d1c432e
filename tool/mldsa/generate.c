/* ML-DSA.KeyGen_internal, and the same computation as a check of an expanded key. */
#include <openssl/crypto.h>

#include "base/memory.h"
#include "mldsa/lattice.h"

enum { NOISE_SEED_SIZE = 64 };

struct generation {
    struct mldsa_secret secret;
    struct kb_keccak sponge;
    uint8_t noise_seed[NOISE_SEED_SIZE]; /* rho' */
    kb_mldsa_poly entries[MLDSA_COLUMNS_MAX], s1_factors[MLDSA_COLUMNS_MAX], t;
    uint8_t encoded[MLDSA_SECRET_MAX];
};

/* RejBoundedPoly. Which half-bytes are rejected says nothing of those that are kept. */
static void sample_noise(const struct kb_mldsa_set *set, struct generation *work,
                         kb_mldsa_poly noise, unsigned index)
{
    const uint8_t counter[2] = {(uint8_t)index, 0};
    const uint32_t limit = set->secret_max == 2 ? 15 : 9;
    MLDSA_HASH(&work->sponge, {work->noise_seed, NOISE_SEED_SIZE}, {counter, sizeof counter});

    uint8_t byte = 0;
    for (unsigned drawn = 0, filled = 0; filled < KB_MLDSA_N; drawn++, byte >>= 4) {
        if (drawn % 2 == 0)
            kb_keccak_squeeze(&work->sponge, &byte, 1);
        int32_t half = byte & 15;
        if (mldsa_revealed(((uint32_t)half - limit) >> 31))
            noise[filled++] = set->secret_max == 2 ? 2 - (half - (half * 13 >> 6) * 5) : 4 - half;
    }
}

/* From rho, s1 and s2: t = A s1 + s2 = t1 2^13 + t0, the public key, and its digest tr. */
static void complete(const struct kb_mldsa_set *set, struct generation *work, uint8_t *public_key)
{
    struct mldsa_secret *secret = &work->secret;
    for (unsigned column = 0; column < set->columns; column++)
        mldsa_to_factor(work->s1_factors[column], secret->s1[column]);

    memcpy(public_key, secret->rho, sizeof secret->rho);
    uint8_t *t1 = public_key + sizeof secret->rho;
    for (unsigned row = 0; row < set->rows; row++) {
        mldsa_expand_row(set, work->entries, secret->rho, row);
        mldsa_dot(work->t, work->entries, work->s1_factors, set->columns);
        for (unsigned i = 0; i < KB_MLDSA_N; i++) {
            int32_t t = kb_mldsa_canonical(work->t[i] + secret->s2[row][i]);
            work->t[i] = (t + (1 << (KB_MLDSA_DROPPED_BITS - 1)) - 1) >> KB_MLDSA_DROPPED_BITS;
            secret->t0[row][i] = t - (work->t[i] << KB_MLDSA_DROPPED_BITS);
        }
        t1 = mldsa_pack_plain(t1, work->t, KB_MLDSA_T1_BITS);
    }
    mldsa_reveal(public_key, set->key_size);

    MLDSA_HASH(&work->sponge, {public_key, set->key_size});
    kb_keccak_squeeze(&work->sponge, secret->tr, sizeof secret->tr);
}

void mldsa_generate(const struct kb_mldsa_set *set, const uint8_t seed[MLDSA_SEED_SIZE],
                    uint8_t *public_key, uint8_t *secret)
{
    struct generation work;
    const uint8_t shape[2] = {set->rows, set->columns};
    MLDSA_HASH(&work.sponge, {seed, MLDSA_SEED_SIZE}, {shape, sizeof shape});
    kb_keccak_squeeze(&work.sponge, work.secret.rho, sizeof work.secret.rho);
    kb_keccak_squeeze(&work.sponge, work.noise_seed, sizeof work.noise_seed);
    kb_keccak_squeeze(&work.sponge, work.secret.key_seed, sizeof work.secret.key_seed);
    mldsa_reveal(work.secret.rho, sizeof work.secret.rho); /* it starts the public key */

    for (unsigned column = 0; column < set->columns; column++)
        sample_noise(set, &work, work.secret.s1[column], column);
    for (unsigned row = 0; row < set->rows; row++)
        sample_noise(set, &work, work.secret.s2[row], set->columns + row);
    complete(set, &work, public_key);
    mldsa_encode_secret(set, &work.secret, secret);
    mldsa_wipe(&work, sizeof work);
}

bool mldsa_public_key(const struct kb_mldsa_set *set, const uint8_t *secret, uint8_t *public_key)
{
    struct generation work;
    mldsa_decode_secret(set, &work.secret, secret);
    uint32_t wrong = 0;
    for (unsigned column = 0; column < set->columns; column++)
        wrong |= mldsa_exceeds(work.secret.s1[column], set->secret_max + 1);
    for (unsigned row = 0; row < set->rows; row++)
        wrong |= mldsa_exceeds(work.secret.s2[row], set->secret_max + 1);

    complete(set, &work, public_key);
    mldsa_encode_secret(set, &work.secret, work.encoded);
    wrong |= CRYPTO_memcmp(work.encoded, secret, mldsa_secret_size(set)) != 0;
    mldsa_wipe(&work, sizeof work);
    return !mldsa_revealed(wrong);
}
