/* qDSA: signatures and Diffie-Hellman on the Gaudry-Schost Kummer surface, byte-compatible with
 * qdsv. Neither the scheme nor its hash is standardised. Byte strings may have any alignment. */
#ifndef KB_QDSA_H
#define KB_QDSA_H

#include <stdbool.h>

#include "keelboot/crypto.h"

enum {
    KB_QDSA_KEY_SIZE = 32,
    KB_QDSA_MESSAGE_SIZE = 32, /* always: sign a digest of anything else */
    KB_QDSA_SIGNATURE_SIZE = 64,
    KB_QDSA_SEED_SIZE = 32,
    KB_QDSA_SECRET_SIZE = 64, /* the nonce key, then the scalar */
    KB_QDSA_DH_SIZE = 32,
};

kb_verifier kb_qdsa_fast;

/* Whether a public key decodes to a point of the prime order N. Ask once, when the key is
 * provisioned: the verifier does not. */
KB_MUST_USE bool kb_qdsa_key_is_valid(const uint8_t key[KB_QDSA_KEY_SIZE]);

/* The first 32 bytes of qDSA's own hash, over a struct kb_qdsa_sponge. */
extern const struct kb_hash kb_qdsa_hash;

enum { KB_QDSA_LANES = 25 };

struct kb_qdsa_sponge {
    uint32_t lanes[KB_QDSA_LANES];
    uint32_t position;
};

/* The rest runs in constant time. Each returns false, and an output of zeros, if the secret scalar
 * is a multiple of N. An output may be the same buffer as an input. */

/* The secret key of a seed. It cannot fail. */
void kb_qdsa_expand(uint8_t secret[KB_QDSA_SECRET_SIZE], const uint8_t seed[KB_QDSA_SEED_SIZE]);

KB_MUST_USE bool kb_qdsa_public_key(uint8_t key[KB_QDSA_KEY_SIZE],
                                    const uint8_t secret[KB_QDSA_SECRET_SIZE]);

/* Deterministic. Also fails unless `key` is the secret's own: signing one message under two public
 * keys would give the secret away. */
KB_MUST_USE bool kb_qdsa_sign(uint8_t signature[KB_QDSA_SIGNATURE_SIZE],
                              const uint8_t message[KB_QDSA_MESSAGE_SIZE],
                              const uint8_t key[KB_QDSA_KEY_SIZE],
                              const uint8_t secret[KB_QDSA_SECRET_SIZE]);

KB_MUST_USE bool kb_qdsa_dh_public(uint8_t public_value[KB_QDSA_DH_SIZE],
                                   const uint8_t secret[KB_QDSA_DH_SIZE]);

/* Also fails if the peer's value is degenerate. `shared` is a point, not uniform bytes: derive keys
 * from it and both public values. */
KB_MUST_USE bool kb_qdsa_dh_shared(uint8_t shared[KB_QDSA_DH_SIZE],
                                   const uint8_t peer[KB_QDSA_DH_SIZE],
                                   const uint8_t secret[KB_QDSA_DH_SIZE]);

#endif
