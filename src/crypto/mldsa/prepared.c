/* Verification with a prepared key, whose rows are (-2^12 t1 | A), transformed and times 2^24. The
 * factor makes up for the 2^-32 of a product and the 256 of the inverse transform. */
#include "base/landing.h"
#include "crypto/mldsa/steps.h"

static void make_row(const struct kb_mldsa_set *set, const struct kb_claim *claim, kb_mldsa_poly w,
                     const void *vector, unsigned row)
{
    const uint32_t *entries = (const uint32_t *)(claim->key + kb_mldsa_prepared_row(set, row));
    if (set->columns == 4)
        kb_mldsa_product5(w, entries, vector);
    else if (set->columns == 5)
        kb_mldsa_product6(w, entries, vector);
    else
        kb_mldsa_product8(w, entries, vector);
    kb_mldsa_inverse_ntt(w);
}

static kb_verdict verify(const struct kb_mldsa_set *set, kb_mldsa_poly *vector,
                         const struct kb_claim *claim, const uint8_t *context, size_t context_size)
{
    KB_OFF_STACK struct kb_keccak sponge;
    struct kb_mldsa_run run = {claim, context, context_size, NULL, &sponge};
    KB_STORE_TWICE(run.form, &kb_mldsa_fast_sponge);
    if (!kb_mldsa_well_formed(set, &run, set->prepared_size, kb_mldsa_prepared_row(set, 0)) ||
        kb_load_le32(claim->key) != KB_MLDSA_PREPARED_TAG ||
        !kb_mldsa_transform_z(set, claim, vector + 1))
        return KB_REFUSE;

    kb_mldsa_poly w;
    const void *volatile made_at = vector[0];
    kb_mldsa_challenge(set, &run, vector[0], w);
    kb_mldsa_ntt(vector[0]);

    kb_verdict verdict = kb_mldsa_check_rows(set, &run, claim->key + KB_MLDSA_PREPARED_TR, make_row,
                                             kb_mldsa_pack_with_kernels, vector, w);
    return kb_mldsa_challenge_stands(vector[0], made_at) ? verdict : KB_REFUSE;
}

#define DEFINE_VERIFIERS(set, entries)                                                             \
    kb_verdict set##_prepared_in(const struct kb_claim *claim, const uint8_t *context,             \
                                 size_t context_size)                                              \
    {                                                                                              \
        kb_mldsa_poly vector[entries];                                                             \
        return verify(&(set), kb_pinned(vector), claim, context, context_size);                    \
    }                                                                                              \
    KB_MLDSA_WITHOUT_CONTEXT(set##_prepared)

DEFINE_VERIFIERS(kb_mldsa44, 5)
DEFINE_VERIFIERS(kb_mldsa65, 6)
DEFINE_VERIFIERS(kb_mldsa87, 8)
