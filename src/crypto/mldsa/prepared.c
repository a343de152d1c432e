/* Verification with a prepared key, whose rows are (-2^12 t1 | A), transformed and times 2^24. The
 * factor makes up for the 2^-32 of a product and the 256 of the inverse transform. */
#include "crypto/mldsa/steps.h"

static kb_verdict verify(const struct kb_mldsa_set *set, kb_mldsa_product *product,
                         kb_mldsa_poly *vector, const struct kb_claim *claim,
                         const uint8_t *context, size_t context_size)
{
    if (!kb_mldsa_well_formed(set, claim, set->prepared_size, kb_mldsa_prepared_row(set, 0),
                              context_size) ||
        kb_load_le32(claim->key) != KB_MLDSA_PREPARED_TAG)
        return KB_REFUSE;

    struct kb_mldsa_run run;
    run.claim = claim;
    run.form = &kb_mldsa_fast_sponge;
    if (!kb_mldsa_transform_signature(set, &run, vector))
        return KB_REFUSE;

    kb_mldsa_poly w;
    kb_mldsa_begin(&run, claim->key + KB_MLDSA_PREPARED_TR, context, context_size, (uint8_t *)w);
    for (unsigned row = 0; row < set->rows; row++) {
        size_t offset = kb_mldsa_prepared_row(set, row);
        product(w, (const uint32_t *)(claim->key + offset), (const int32_t *)vector);
        kb_mldsa_inverse_ntt(w);
        kb_mldsa_commit(set, &run, w);
    }
    return kb_mldsa_conclude(set, &run, w);
}

#define DEFINE_VERIFIERS(set, entries)                                                             \
    kb_verdict set##_prepared_in(const struct kb_claim *claim, const uint8_t *context,             \
                                 size_t context_size)                                              \
    {                                                                                              \
        kb_mldsa_poly vector[entries];                                                             \
        return verify(&(set), kb_mldsa_product##entries, vector, claim, context, context_size);    \
    }                                                                                              \
    KB_MLDSA_WITHOUT_CONTEXT(set##_prepared)

DEFINE_VERIFIERS(kb_mldsa44, 5)
DEFINE_VERIFIERS(kb_mldsa65, 6)
DEFINE_VERIFIERS(kb_mldsa87, 8)
