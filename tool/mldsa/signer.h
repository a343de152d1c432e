/* ML-DSA key generation and signing (FIPS 204), for hosts whose OpenSSL lacks them.
 *
 * No branch or address depends on a secret, except through mldsa_reveal(), and every function wipes
 * what it worked with. `secret` is the standard's expanded private key. */
#ifndef TOOL_MLDSA_SIGNER_H
#define TOOL_MLDSA_SIGNER_H

#include "crypto/mldsa/mldsa.h"
#include "io/buffer.h"

enum { MLDSA_SEED_SIZE = 32, MLDSA_RANDOM_SIZE = 32, MLDSA_SECRET_MAX = 4896 };

size_t mldsa_secret_size(const struct kb_mldsa_set *set);

void mldsa_generate(const struct kb_mldsa_set *set, const uint8_t seed[MLDSA_SEED_SIZE],
                    uint8_t *public_key, uint8_t *secret);

/* Returns false if the parts of `secret` are out of range or do not belong together. */
KB_MUST_USE bool mldsa_public_key(const struct kb_mldsa_set *set, const uint8_t *secret,
                                  uint8_t *public_key);

/* `random` is fresh for a hedged signature, or zeros for the deterministic one. Returns false if
 * the context is too long, or if no attempt succeeds, which takes a damaged key. */
KB_MUST_USE bool mldsa_sign(const struct kb_mldsa_set *set, const uint8_t *secret,
                            struct bytes message, struct bytes context,
                            const uint8_t random[MLDSA_RANDOM_SIZE], uint8_t *signature);

/* Marks each place where a value that comes from secrets may become known. It does nothing, and is
 * weak so that a test can tell Valgrind. */
void mldsa_reveal(const void *value, size_t size);

#endif
