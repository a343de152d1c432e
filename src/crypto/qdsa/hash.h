/* qDSA's hash, "Bob Jr.": a sponge in overwrite mode on the last ten rounds of Keccak-f[800]. */
#ifndef KB_QDSA_HASH_H
#define KB_QDSA_HASH_H

#include "crypto/qdsa/qdsa.h"

enum { KB_QDSA_HASH_SIZE = 64, KB_QDSA_ROUNDS = 10 };

extern const uint32_t kb_qdsa_round_constants[KB_QDSA_ROUNDS];

void kb_qdsa_permute(uint32_t lanes[KB_QDSA_LANES]);

/* `state` is a struct kb_qdsa_sponge. */
void kb_qdsa_hash_start(void *state);
void kb_qdsa_hash_update(void *state, const uint8_t *bytes, size_t size);

/* Returns the hash, which lies in the sponge. */
const uint8_t *kb_qdsa_hash_close(struct kb_qdsa_sponge *sponge);

#endif
