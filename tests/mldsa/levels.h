/* The three parameter sets with their verifiers, for tests to loop over. */
#ifndef TESTS_MLDSA_LEVELS_H
#define TESTS_MLDSA_LEVELS_H

#include "mldsa/signer.h"
#include "samples/sample.h"
#include "support/cores.h"
#include "support/test.h"

enum variant { SMALL, FAST, PREPARED, VARIANT_COUNT };

struct level {
    const char *name, *title;
    const struct kb_mldsa_set *set;
    sample_maker *sample;
    kb_verifier *verify[VARIANT_COUNT];
    kb_context_verifier *verify_in[VARIANT_COUNT];
};

#define LEVEL(n)                                                                                   \
    {                                                                                              \
        .name = "mldsa" #n, .title = "ML-DSA-" #n, .set = &kb_mldsa##n, .sample = sample_mldsa##n, \
        .verify = {kb_mldsa##n##_small, kb_mldsa##n##_fast, kb_mldsa##n##_prepared},               \
        .verify_in = {kb_mldsa##n##_small_in, kb_mldsa##n##_fast_in, kb_mldsa##n##_prepared_in},   \
    }

static const struct level levels[] = {LEVEL(44), LEVEL(65), LEVEL(87)};

#define EACH_LEVEL(level)                                                                          \
    const struct level *level = levels;                                                            \
    (level) != levels + KB_COUNT(levels);                                                          \
    (level)++

/* The claim with the key in the form that the variant takes, until the next call. */
static inline struct kb_claim claim_for(const struct level *level, enum variant variant,
                                        struct kb_claim claim)
{
    static _Alignas(4) uint8_t prepared[KB_MLDSA87_PREPARED_SIZE];
    static struct bytes last_key;
    if (variant == PREPARED) {
        if (!bytes_equal(last_key, (struct bytes){claim.key, claim.key_size}))
            assert_true(kb_mldsa_prepare(level->set, prepared, claim.key));
        last_key = bytes_copy(claim.key, claim.key_size);
        claim.key = prepared;
        claim.key_size = level->set->prepared_size;
    }
    return claim;
}

/* Checks the answer of all three variants to a claim with a standard key. */
static inline void expect(const struct level *level, struct kb_claim claim, struct bytes context,
                          bool valid)
{
    for (enum variant variant = 0; variant < VARIANT_COUNT; variant++) {
        const struct kb_claim own = claim_for(level, variant, claim);
        kb_verdict verdict = context.size
                                 ? level->verify_in[variant](&own, context.data, context.size)
                                 : level->verify[variant](&own);
        if ((verdict == KB_ACCEPT) != valid)
            fail_msg("%s, variant %d: wrongly %s", level->name, variant,
                     valid ? "refused" : "accepted");
    }
}

#endif
