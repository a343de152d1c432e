/* ECDSA verification on P-256, for speed. crypto/ecdsa/ecdsa.h describes the claim, and has the
 * variant for the least flash. */
#ifndef KB_CRYPTO_P256_H
#define KB_CRYPTO_P256_H

#include "crypto/ecdsa/ecdsa.h"

enum { KB_P256_KEY_SIZE = 64, KB_P256_SIGNATURE_SIZE = 64, KB_P256_PREPARED_SIZE = 4100 };

kb_verifier kb_p256_fast;

/* The claim's key is the output of kb_p256_prepare(). */
kb_verifier kb_p256_prepared;

/* `prepared` is aligned to 4 bytes. Returns false, with nothing written, unless the key is a point
 * of the curve. */
KB_MUST_USE bool kb_p256_prepare(uint8_t prepared[KB_P256_PREPARED_SIZE],
                                 const uint8_t key[KB_P256_KEY_SIZE]);

#endif
