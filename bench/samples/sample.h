/* A key and a valid signature that depend on a seed alone, for the benchmark and the tests.
 * Each scheme has a maker, in a file of its own. */
#ifndef BENCH_SAMPLE_H
#define BENCH_SAMPLE_H

#include <stdbool.h>

#include "keelboot/crypto.h"

enum { SAMPLE_KEY_MAX = 2592, SAMPLE_PREPARED_MAX = 64 << 10, SAMPLE_SIGNATURE_MAX = 4628 };

struct sample {
    _Alignas(4) uint8_t key[SAMPLE_KEY_MAX];
    _Alignas(4) uint8_t prepared[SAMPLE_PREPARED_MAX];
    uint8_t message[32];
    uint8_t signature[SAMPLE_SIGNATURE_MAX];
    size_t key_size;
    size_t prepared_size; /* 0 if the scheme has no prepared form */
    size_t signature_size;
};

/* What a verifier is given for the sample, with its raw or its prepared key. */
struct kb_claim sample_claim(const struct sample *sample, bool prepared);

typedef void sample_maker(struct sample *sample, uint64_t seed);

sample_maker sample_ed25519, sample_p256, sample_p384, sample_rsa2048, sample_rsa3072;
sample_maker sample_rsa2048_pkcs1, sample_rsa3072_pkcs1;
sample_maker sample_mldsa44, sample_mldsa65, sample_mldsa87, sample_qdsa;

#endif
