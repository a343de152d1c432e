/* Seeded RSA keys, and the two encodings of a digest, for samples and tests. */
#ifndef BENCH_RSA_KEY_H
#define BENCH_RSA_KEY_H

#include <stddef.h>
#include <stdint.h>

#include "crypto/rsa/rsa.h"

/* A modulus of `size` bytes. It is the product of many short primes, which are quick to find and to
 * sign with and make no difference to a verifier. Such a key protects nothing. */
enum { RSA_PRIME_SIZE = 16 };
struct rsa_key {
    size_t size;
    uint8_t modulus[KB_RSA3072_SIZE];
    uint8_t primes[KB_RSA3072_SIZE / RSA_PRIME_SIZE][RSA_PRIME_SIZE + 1];
};

void rsa_key_make(struct rsa_key *key, size_t size, uint64_t *seed);

/* signature = block^(1 / 65537) mod n */
void rsa_key_sign(const struct rsa_key *key, const uint8_t *block, uint8_t *signature);

void rsa_encode_pss(uint8_t *block, size_t size, const uint8_t digest[32], const uint8_t salt[32]);
void rsa_encode_pkcs1(uint8_t *block, size_t size, const uint8_t digest[32]);

#endif
