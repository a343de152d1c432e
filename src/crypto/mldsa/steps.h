/* The steps of ML-DSA.Verify that all variants share. A variant supplies the arithmetic:
 *
 *   refuse unless well_formed;  c = challenge;  begin
 *   for each row:  commit(A[row] z - c t1[row] 2^13)
 *   return conclude */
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

/* A verification in progress. The variant sets `claim` and `form`. */
struct kb_mldsa_run {
    const struct kb_claim *claim;
    const struct kb_mldsa_sponge_form *form;
    uint32_t rows_done;
    struct kb_keccak sponge;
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

/* gamma1 - beta */
KB_MLDSA_INLINE int32_t kb_mldsa_z_bound(const struct kb_mldsa_set *set)
{
    return (1 << (set->z_bits - 1)) - set->weight * set->secret_max;
}

/* Whether every byte is 0x00 or 0xff. Such a t1 has a private key that anyone knows. */
bool kb_mldsa_blank(const uint8_t *bytes, size_t size);

/* Checks the sizes, that the key is not blank from `key_body` on, and the encoding of the hints. */
KB_MUST_USE bool kb_mldsa_well_formed(const struct kb_mldsa_set *set, const struct kb_claim *claim,
                                      size_t key_size, size_t key_body, size_t context_size);

/* Twice SampleInBall(c~). Whoever can make c independent of c~ can forge, so it is the sum of two
 * separate samplings, of which one glitch spoils one at most. */
void kb_mldsa_challenge(const struct kb_mldsa_set *set, struct kb_mldsa_run *run, kb_mldsa_poly c,
                        kb_mldsa_poly scratch);

/* Fills `vector` with the transforms of twice c and of z, or returns false if z is too large. */
KB_MUST_USE bool kb_mldsa_transform_signature(const struct kb_mldsa_set *set,
                                              struct kb_mldsa_run *run, kb_mldsa_poly *vector);

/* The transform of -2^12 t1[row], from a standard key. */
void kb_mldsa_transform_t1(kb_mldsa_poly t1, const uint8_t *key, unsigned row);

/* tr = H(key) */
void kb_mldsa_hash_key(struct kb_mldsa_run *run, uint8_t tr[KB_MLDSA_DIGEST_SIZE]);

/* Works out mu in `scratch`, which may hold tr, and starts the commitment's hash with it. */
void kb_mldsa_begin(struct kb_mldsa_run *run, const uint8_t *tr, const uint8_t *context,
                    size_t context_size, uint8_t scratch[KB_MLDSA_DIGEST_SIZE]);

/* Hashes the high bits of the next row of w, as its hints correct them. Overwrites w. */
void kb_mldsa_commit(const struct kb_mldsa_set *set, struct kb_mldsa_run *run, kb_mldsa_poly w);

/* Compares the hash with c~. `w` is the last row: should a glitch leave it in place of the hash, it
 * depends on c~ too. */
KB_MUST_USE kb_verdict kb_mldsa_conclude(const struct kb_mldsa_set *set, struct kb_mldsa_run *run,
                                         kb_mldsa_poly w);

#endif
