/* ML-DSA.Sign. An attempt always runs to its end, and reveals only whether it is kept. */
#include "base/memory.h"
#include "mldsa/lattice.h"

enum {
    MASK_SEED_SIZE = 64,
    ATTEMPTS_MAX = 814, /* FIPS 204, appendix C: a sound key needs more once in 2^256 times */
    FIELD_BITS_MAX = 20,
};

struct signing {
    const struct kb_mldsa_set *set;
    struct mldsa_secret secret; /* its polynomials are turned into factors */
    struct kb_keccak sponge;
    uint8_t mu[KB_MLDSA_DIGEST_SIZE];
    uint8_t mask_seed[MASK_SEED_SIZE]; /* rho'' */
    kb_mldsa_poly matrix[MLDSA_ROWS_MAX][MLDSA_COLUMNS_MAX];

    /* One attempt */
    uint8_t commitment[KB_MLDSA_DIGEST_SIZE]; /* c~ */
    uint8_t fields[KB_MLDSA_N * FIELD_BITS_MAX / 8 * MLDSA_ROWS_MAX];
    kb_mldsa_poly z[MLDSA_COLUMNS_MAX], y_factors[MLDSA_COLUMNS_MAX];
    kb_mldsa_poly w[MLDSA_ROWS_MAX], hints[MLDSA_ROWS_MAX];
    kb_mldsa_poly c, product, part;
};

static int32_t gamma1(const struct kb_mldsa_set *set)
{
    return 1 << (set->z_bits - 1);
}

/* Draws the mask y, which is where z starts, and commits to the high bits of w = A y. */
static void commit(struct signing *work, unsigned attempt)
{
    const struct kb_mldsa_set *set = work->set;
    for (unsigned column = 0; column < set->columns; column++) {
        uint8_t counter[2];
        kb_store_le16(counter, (uint16_t)(attempt * set->columns + column));
        MLDSA_HASH(&work->sponge, {work->mask_seed, MASK_SEED_SIZE}, {counter, sizeof counter});
        kb_keccak_squeeze(&work->sponge, work->fields, KB_MLDSA_N / 8U * set->z_bits);
        mldsa_unpack(work->z[column], work->fields, set->z_bits, gamma1(set));
        mldsa_to_factor(work->y_factors[column], work->z[column]);
    }

    uint8_t *end = work->fields;
    for (unsigned row = 0; row < set->rows; row++) {
        mldsa_dot(work->w[row], work->matrix[row], work->y_factors, set->columns);
        for (unsigned i = 0; i < KB_MLDSA_N; i++)
            work->part[i] = (int32_t)kb_mldsa_high_bits(work->w[row][i], set->cells);
        end = mldsa_pack_plain(end, work->part, set->cells == 16 ? 4 : 6);
    }
    MLDSA_HASH(&work->sponge, {work->mu, sizeof work->mu},
               {work->fields, (size_t)(end - work->fields)});
    kb_keccak_squeeze(&work->sponge, work->commitment, set->commitment_size);
}

/* The transform of SampleInBall(c~). The challenge of a failed attempt stays secret, so each step
 * touches every coefficient. Which bytes are rejected says nothing of those that are kept. */
static void draw_challenge(struct signing *work)
{
    uint64_t signs;
    MLDSA_HASH(&work->sponge, {work->commitment, work->set->commitment_size});
    kb_keccak_squeeze(&work->sponge, (uint8_t *)&signs, sizeof signs);

    memset(work->c, 0, sizeof work->c);
    for (uint32_t last = KB_MLDSA_N - work->set->weight; last < KB_MLDSA_N; last++, signs >>= 1) {
        uint8_t place;
        do
            kb_keccak_squeeze(&work->sponge, &place, 1);
        while (mldsa_revealed((last - place) >> 31));

        int32_t unit = 1 - 2 * (int32_t)(signs & 1);
        for (uint32_t i = 0; i <= last; i++) {
            int32_t here = (int32_t)kb_opaque((i ^ place) - 1) >> 31;
            work->c[last] |= work->c[i] & here;
            work->c[i] ^= (work->c[i] ^ unit) & here;
        }
    }
    kb_mldsa_ntt(work->c);
}

/* z = y + c s1. Returns 1 if it would give s1 away. */
static uint32_t respond(struct signing *work)
{
    const struct kb_mldsa_set *set = work->set;
    uint32_t unfit = 0;
    for (unsigned column = 0; column < set->columns; column++) {
        mldsa_dot(work->product, &work->c, &work->secret.s1[column], 1);
        for (unsigned i = 0; i < KB_MLDSA_N; i++)
            work->z[column][i] += work->product[i];
        unfit |= mldsa_exceeds(work->z[column], gamma1(set) - set->weight * set->secret_max);
    }
    return unfit;
}

/* A hint marks where c t0 changes the high bits of w - c s2. Returns 1 if the low bits would give
 * s2 away, or if hints cannot make up for c t0. */
static uint32_t make_hints(struct signing *work)
{
    const struct kb_mldsa_set *set = work->set;
    const int32_t gamma2 = (KB_MLDSA_Q - 1) / (2 * set->cells);
    uint32_t unfit = 0;
    uint32_t count = 0;
    for (unsigned row = 0; row < set->rows; row++) {
        int32_t *w = work->w[row];
        mldsa_dot(work->product, &work->c, &work->secret.s2[row], 1);
        for (unsigned i = 0; i < KB_MLDSA_N; i++)
            w[i] -= work->product[i];

        mldsa_dot(work->product, &work->c, &work->secret.t0[row], 1);
        for (unsigned i = 0; i < KB_MLDSA_N; i++) {
            uint32_t high = kb_mldsa_high_bits(w[i], set->cells);
            uint32_t hint = -(high ^ kb_mldsa_high_bits(w[i] + work->product[i], set->cells)) >> 31;
            work->part[i] = mldsa_centred(w[i] - (int32_t)high * 2 * gamma2);
            work->hints[row][i] = (int32_t)hint;
            count += hint;
        }
        unfit |= mldsa_exceeds(work->part, gamma2 - set->weight * set->secret_max);
        unfit |= mldsa_exceeds(work->product, gamma2);
    }
    return unfit | (set->hints_max - count) >> 31;
}

static void encode_signature(const struct signing *work, uint8_t *signature)
{
    const struct kb_mldsa_set *set = work->set;
    memcpy(signature, work->commitment, set->commitment_size);
    uint8_t *next = signature + set->commitment_size;
    for (unsigned column = 0; column < set->columns; column++)
        next = mldsa_pack(next, work->z[column], set->z_bits, gamma1(set));

    memset(next, 0, set->hints_max);
    uint8_t count = 0;
    for (unsigned row = 0; row < set->rows; row++) {
        for (unsigned i = 0; i < KB_MLDSA_N; i++)
            if (mldsa_revealed((uint32_t)work->hints[row][i]))
                next[count++] = (uint8_t)i;
        next[set->hints_max + row] = count;
    }
    mldsa_reveal(signature, set->signature_size);
}

static void load_key(struct signing *work, const uint8_t *encoded)
{
    struct mldsa_secret *secret = &work->secret;
    mldsa_decode_secret(work->set, secret, encoded);
    for (unsigned column = 0; column < work->set->columns; column++)
        mldsa_to_factor(secret->s1[column], secret->s1[column]);
    for (unsigned row = 0; row < work->set->rows; row++) {
        mldsa_to_factor(secret->s2[row], secret->s2[row]);
        mldsa_to_factor(secret->t0[row], secret->t0[row]);
        mldsa_expand_row(work->set, work->matrix[row], secret->rho, row);
    }
}

bool mldsa_sign(const struct kb_mldsa_set *set, const uint8_t *secret, struct bytes message,
                struct bytes context, const uint8_t random[MLDSA_RANDOM_SIZE], uint8_t *signature)
{
    if (context.size > KB_MLDSA_CONTEXT_MAX)
        return false;

    struct signing work;
    work.set = set;
    load_key(&work, secret);
    const uint8_t pure_prefix[2] = {0, (uint8_t)context.size};
    MLDSA_HASH(&work.sponge, {work.secret.tr, sizeof work.secret.tr},
               {pure_prefix, sizeof pure_prefix}, context, message);
    kb_keccak_squeeze(&work.sponge, work.mu, sizeof work.mu);
    MLDSA_HASH(&work.sponge, {work.secret.key_seed, sizeof work.secret.key_seed},
               {random, MLDSA_RANDOM_SIZE}, {work.mu, sizeof work.mu});
    kb_keccak_squeeze(&work.sponge, work.mask_seed, sizeof work.mask_seed);

    bool kept = false;
    for (unsigned attempt = 0; attempt < ATTEMPTS_MAX && !kept; attempt++) {
        commit(&work, attempt);
        draw_challenge(&work);
        uint32_t unfit = respond(&work);
        kept = !mldsa_revealed(unfit | make_hints(&work));
    }
    if (kept)
        encode_signature(&work, signature);
    mldsa_wipe(&work, sizeof work);
    return kept;
}
