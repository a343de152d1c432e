/* RSA signatures (RFC 8017) with e = 65537. The message is a SHA-256 digest, and the raw key is the
 * big-endian modulus, of exactly 2048 or 3072 bits. */
#ifndef KB_CRYPTO_RSA_H
#define KB_CRYPTO_RSA_H

#include <stdbool.h>

#include "keelboot/crypto.h"

enum { KB_RSA2048_SIZE = 256, KB_RSA3072_SIZE = 384 }; /* of a raw key and of a signature */

/* RSASSA-PSS with MGF1 and a 32-byte salt. */
kb_verifier kb_rsa2048_small, kb_rsa2048_fast, kb_rsa2048_prepared;
kb_verifier kb_rsa3072_small, kb_rsa3072_fast, kb_rsa3072_prepared;

/* RSASSA-PKCS1-v1_5. */
kb_verifier kb_rsa2048_pkcs1_small, kb_rsa2048_pkcs1_fast, kb_rsa2048_pkcs1_prepared;
kb_verifier kb_rsa3072_pkcs1_small, kb_rsa3072_pkcs1_fast, kb_rsa3072_pkcs1_prepared;

#define KB_RSA_PREPARED_SIZE(key_size) (8 + 2 * (key_size))

/* Fills KB_RSA_PREPARED_SIZE(key_size) bytes, which serve both paddings. False if the key has
 * another length than the two above, or is even or blank. */
KB_MUST_USE bool kb_rsa_prepare(uint8_t *prepared, const uint8_t *key, size_t key_size);

#endif
