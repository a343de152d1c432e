#include <stdlib.h>

#include "base/seeded.h"
#include "crypto/qdsa/qdsa.h"
#include "samples/sample.h"

void sample_qdsa(struct sample *sample, uint64_t seed)
{
    uint8_t secret[KB_QDSA_SECRET_SIZE];
    seeded_fill(&seed, secret, KB_QDSA_SEED_SIZE);
    seeded_fill(&seed, sample->message, sizeof sample->message);
    kb_qdsa_expand(secret, secret);
    if (!kb_qdsa_public_key(sample->key, secret) ||
        !kb_qdsa_sign(sample->signature, sample->message, sample->key, secret))
        abort();
    sample->key_size = KB_QDSA_KEY_SIZE;
    sample->prepared_size = 0;
    sample->signature_size = KB_QDSA_SIGNATURE_SIZE;
}
