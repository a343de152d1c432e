/* Verification with a standard key. The matrix is expanded as it is multiplied. */
#include "base/landing.h"
#include "crypto/mldsa/steps.h"

/* Times 2^24, to make up for the 2^-32 of a product and the 256 of the inverse transform. */
static void scale(kb_mldsa_poly poly)
{
    for (unsigned i = 0; i < KB_MLDSA_N; i++)
        poly[i] = kb_mldsa_multiply(poly[i], KB_MLDSA_2_POW_56);
}

static void make_row(const struct kb_mldsa_set *set, const struct kb_claim *claim, kb_mldsa_poly w,
                     const void *vector, unsigned row)
{
    const int32_t *c = vector, *z = c + KB_MLDSA_N;
    kb_mldsa_transform_t1(w, claim->key, row);
    for (unsigned i = 0; i < KB_MLDSA_N; i++)
        w[i] = kb_mldsa_multiply(w[i], c[i]);
    for (unsigned column = 0; column < set->columns; column++) {
        kb_keep_alive(claim);
        kb_mldsa_add_entry_product(w, z + column * KB_MLDSA_N, claim->key, row, column);
    }
    kb_keep_alive(claim);
    kb_mldsa_inverse_ntt(w);
}

static kb_verdict verify(const struct kb_mldsa_set *set, kb_mldsa_poly *vector,
                         const struct kb_claim *claim, const uint8_t *context, size_t context_size)
{
    KB_OFF_STACK struct kb_keccak sponge;
    struct kb_mldsa_run run = {claim, context, context_size, NULL, &sponge};
    KB_STORE_TWICE(run.form, &kb_mldsa_fast_sponge);
    if (!kb_mldsa_well_formed(set, &run, set->key_size, KB_MLDSA_RHO_SIZE) ||
        !kb_mldsa_transform_z(set, claim, vector + 1))
        return KB_REFUSE;

    kb_mldsa_poly w;
    const void *volatile made_at = vector[0];
    kb_mldsa_challenge(set, &run, vector[0], w);
    kb_mldsa_ntt(vector[0]);
    for (unsigned entry = 0; entry <= set->columns; entry++) {
        kb_keep_alive(claim);
        scale(vector[entry]);
    }

    kb_mldsa_hash_key(&run, (uint8_t *)w);
    kb_verdict verdict = kb_mldsa_check_rows(set, &run, (uint8_t *)w, make_row,
                                             kb_mldsa_pack_with_kernels, vector, w);
    return kb_mldsa_challenge_stands(vector[0], made_at) ? verdict : KB_REFUSE;
}

#define DEFINE_VERIFIERS(set, entries)                                                             \
    kb_verdict set##_fast_in(const struct kb_claim *claim, const uint8_t *context,                 \
                             size_t context_size)                                                  \
    {                                                                                              \
        kb_mldsa_poly vector[entries];                                                             \
        return verify(&(set), kb_pinned(vector), claim, context, context_size);                    \
    }                                                                                              \
    KB_MLDSA_WITHOUT_CONTEXT(set##_fast)

DEFINE_VERIFIERS(kb_mldsa44, 5)
DEFINE_VERIFIERS(kb_mldsa65, 6)
DEFINE_VERIFIERS(kb_mldsa87, 8)
