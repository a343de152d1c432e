/* The steps of ML-DSA.Verify that all variants share. A variant checks that the claim is well
 * formed, transforms c and z into a vector, and tells kb_mldsa_check_rows() how to multiply. */
#ifndef KB_MLDSA_STEPS_H
#define KB_MLDSA_STEPS_H

#include "crypto/keccak/keccak.h"
#include "crypto/mldsa/poly.h"

/* One of the two forms of the sponge. */
struct kb_mldsa_sponge_form {
    void (*start)(struct kb_keccak *sponge, size_t rate);
    void (*absorb)(struct kb_keccak *sponge, const uint8_t *bytes, size_t size);
    void (*finish)(struct kb_keccak *sponge, uint8_t suffix);
    void (*squeeze)(struct kb_keccak *sponge, uint8_t *bytes, size_t size);
};

extern const struct kb_mldsa_sponge_form kb_mldsa_fast_sponge, kb_mldsa_small_sponge;

/* A verification in progress. */
struct kb_mldsa_run {
    const struct kb_claim *claim;
    const uint8_t *context;
    size_t context_size;
    const struct kb_mldsa_sponge_form *form;
    struct kb_keccak *sponge;
};

/* Defines kb_mldsaLEVEL_VARIANT(), with an empty context, from kb_mldsaLEVEL_VARIANT_in(). */
#define KB_MLDSA_WITHOUT_CONTEXT(name)                                                             \
    kb_verdict name(const struct kb_claim *claim)                                                  \
    {                                                                                              \
        return name##_in(claim, NULL, 0);                                                          \
    }

/* The challenge comes out doubled (see kb_mldsa_challenge), so t1 is scaled by -2^12. */
enum { KB_MLDSA_T1_SCALE = -(1 << (KB_MLDSA_DROPPED_BITS - 1)) };

/* Where polynomial `column` of z starts in a signature. The hints follow the last. */
KB_MLDSA_INLINE size_t kb_mldsa_z_offset(const struct kb_mldsa_set *set, unsigned column)
{
    return set->commitment_size + column * set->z_bits * (KB_MLDSA_N / 8U);
}

/* A prepared key is a tag, tr, and rows of l + 1 packed entries. */
enum { KB_MLDSA_PREPARED_TR = 4 };

KB_MLDSA_INLINE size_t kb_mldsa_prepared_row(const struct kb_mldsa_set *set, unsigned row)
{
    return KB_MLDSA_PREPARED_TR + KB_MLDSA_DIGEST_SIZE +
           row * (1U + set->columns) * KB_MLDSA_PACKED_SIZE;
}

KB_MLDSA_INLINE unsigned kb_mldsa_w1_bits(const struct kb_mldsa_set *set)
{
    return set->cells == 16 ? 4 : 6;
}

/* gamma1 - beta */
KB_MLDSA_INLINE int32_t kb_mldsa_z_bound(const struct kb_mldsa_set *set)
{
    return (1 << (set->z_bits - 1)) - set->weight * set->secret_max;
}

/* Whether every byte is 0x00 or 0xff. Such a t1 has a private key that anyone knows. */
bool kb_mldsa_blank(const uint8_t *bytes, size_t size);

/* Checks the sizes, that the key is not blank from `key_body` on, and the encoding of the hints. */
KB_MUST_USE bool kb_mldsa_well_formed(const struct kb_mldsa_set *set,
                                      const struct kb_mldsa_run *run, size_t key_size,
                                      size_t key_body);

/* SampleInBall(c~), a signed byte to a coefficient. */
void kb_mldsa_sample_in_ball(const struct kb_mldsa_set *set, struct kb_mldsa_run *run,
                             int32_t words[KB_MLDSA_N / 4]);

/* Twice SampleInBall(c~). Whoever can make c independent of c~ can forge, so c is the sum of two
 * samplings, of which one glitch spoils one at most. The first lies in c itself, should the sum be
 * skipped. This is inlined, or there would be one call to skip; and it comes after z, so that no
 * stray part of z can replace it. Callers pin the address of c: if it were worked out afresh for
 * the writing and for the reading, a glitch in one of the two would leave a stale c to be read. */
KB_MLDSA_INLINE void kb_mldsa_challenge(const struct kb_mldsa_set *set, struct kb_mldsa_run *run,
                                        kb_mldsa_poly c, int32_t scratch[KB_MLDSA_N / 4])
{
    kb_mldsa_sample_in_ball(set, run, c);
    kb_mldsa_sample_in_ball(set, run, scratch);
    for (unsigned i = KB_MLDSA_N; i--;)
        c[i] = ((const int8_t *)c)[i] + ((const int8_t *)scratch)[i];
}

/* Whether the transform of c is still where it was made, and varies, as that of every c does. A
 * glitch that zeroes the twiddles or moves the pointer leaves one that a forger can guess. Ask
 * after its use. */
KB_MLDSA_INLINE KB_MUST_USE bool kb_mldsa_challenge_stands(kb_mldsa_poly c, const void *made_at)
{
    if (kb_pinned(c) != made_at)
        return false;
    for (unsigned i = 1; i < KB_MLDSA_N; i++)
        if (c[i] != c[0])
            return true;
    return false;
}

/* The transforms of the l polynomials of z. Returns false if z is too large. */
KB_MUST_USE bool kb_mldsa_transform_z(const struct kb_mldsa_set *set, const struct kb_claim *claim,
                                      kb_mldsa_poly *z);

/* The transform of -2^12 t1[row], from a standard key. */
void kb_mldsa_transform_t1(kb_mldsa_poly t1, const uint8_t *key, unsigned row);

/* tr = H(key) */
void kb_mldsa_hash_key(struct kb_mldsa_run *run, uint8_t tr[KB_MLDSA_DIGEST_SIZE]);

/* Works out mu, which may overwrite tr, and starts the commitment's hash with it. */
void kb_mldsa_begin(struct kb_mldsa_run *run, const uint8_t *tr, void *mu);

/* Moves the coefficients that have a hint, so that HighBits of the row gives UseHint. */
void kb_mldsa_apply_hints(const struct kb_mldsa_set *set, const struct kb_claim *claim,
                          kb_mldsa_poly w, unsigned row);

/* Overwrites the start of w with w1Encode(HighBits(w)). */
typedef void kb_mldsa_packer(const struct kb_mldsa_set *set, kb_mldsa_poly w);
kb_mldsa_packer kb_mldsa_pack_with_kernels;

void kb_mldsa_hash_row(const struct kb_mldsa_set *set, struct kb_mldsa_run *run, const void *w1);

/* Finishes the hash, which is the c~ that the signature should have. */
void kb_mldsa_end(const struct kb_mldsa_set *set, struct kb_mldsa_run *run, void *commitment);

/* w = A[row] z - c t1[row] 2^13, from the variant's own form of the transformed c and z. */
typedef void kb_mldsa_row_maker(const struct kb_mldsa_set *set, const struct kb_claim *claim,
                                kb_mldsa_poly w, const void *vector, unsigned row);

/* The rest of a verification. `w` is room to work in, and may hold tr. This is inlined so that the
 * linker sees which set `make_row` gets, and drops the kernels of the others. */
KB_MLDSA_INLINE KB_MUST_USE kb_verdict kb_mldsa_check_rows(
    const struct kb_mldsa_set *set, struct kb_mldsa_run *run, const uint8_t *tr,
    kb_mldsa_row_maker *make_row, kb_mldsa_packer *pack, const void *vector, kb_mldsa_poly w)
{
    /* A hash over fewer rows would be within a forger's reach, so they are counted apart, and the
     * count is held against another field than the loop's bound. */
    volatile unsigned rows_hashed = 0;
    w = kb_pinned(w); /* one address, or a glitch could have other memory hashed than was made */
    kb_mldsa_begin(run, tr, w);
    for (unsigned row = 0; row < set->rows; row++) {
        make_row(set, run->claim, w, vector, row);
        kb_mldsa_apply_hints(set, run->claim, w, row);
        pack(set, w);
        kb_mldsa_hash_row(set, run, w);
        rows_hashed++;
    }
    if (KB_MLDSA_RHO_SIZE + rows_hashed * KB_MLDSA_T1_SIZE != set->key_size)
        return KB_REFUSE;

    /* A glitch must not have c~ compared with bytes that a forger knows. So the hash replaces the
     * last row, which depends on c~ too, and each of two comparisons has a squeeze of its own. */
    kb_mldsa_end(set, run, w);
    const struct kb_claim *sampled = ((volatile struct kb_mldsa_run *)run)->claim; /* c's source */
    if (kb_same(w, sampled->signature, set->commitment_size) != KB_ACCEPT)
        return KB_REFUSE;
    run->sponge->position = 0;
    run->form->squeeze(run->sponge, (uint8_t *)w, set->commitment_size);
    return kb_same(w, run->claim->signature, set->commitment_size);
}

#endif
