#include <stdlib.h>

#include "base/seeded.h"
#include "mldsa/signer.h"
#include "samples/sample.h"

static void sample_mldsa(const struct kb_mldsa_set *set, struct sample *sample, uint64_t seed)
{
    static const uint8_t deterministic[MLDSA_RANDOM_SIZE];
    uint8_t key_seed[MLDSA_SEED_SIZE];
    uint8_t secret[MLDSA_SECRET_MAX];
    seeded_fill(&seed, key_seed, sizeof key_seed);
    seeded_fill(&seed, sample->message, sizeof sample->message);
    mldsa_generate(set, key_seed, sample->key, secret);

    const struct bytes message = {sample->message, sizeof sample->message};
    if (!mldsa_sign(set, secret, message, (struct bytes){0}, deterministic, sample->signature) ||
        !kb_mldsa_prepare(set, sample->prepared, sample->key))
        abort();
    sample->key_size = set->key_size;
    sample->prepared_size = set->prepared_size;
    sample->signature_size = set->signature_size;
}

void sample_mldsa44(struct sample *sample, uint64_t seed)
{
    sample_mldsa(&kb_mldsa44, sample, seed);
}

void sample_mldsa65(struct sample *sample, uint64_t seed)
{
    sample_mldsa(&kb_mldsa65, sample, seed);
}

void sample_mldsa87(struct sample *sample, uint64_t seed)
{
    sample_mldsa(&kb_mldsa87, sample, seed);
}
