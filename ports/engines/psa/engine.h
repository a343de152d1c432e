/* Hashes and signature schemes on the PSA Crypto API, for a chip whose vendor offers its hardware
 * through it. Each stands in for keelboot's own of the same name, and takes a raw key. */
#ifndef KB_ENGINES_PSA_ENGINE_H
#define KB_ENGINES_PSA_ENGINE_H

#include "keelboot/crypto.h"

/* The state is a struct kb_hash_state. It must stay where it is, and always be finished. */
extern const struct kb_hash kb_sha256_psa, kb_sha384_psa, kb_sha512_psa;

kb_verifier kb_p256_psa, kb_p384_psa;
kb_verifier kb_rsa2048_psa, kb_rsa3072_psa;
kb_verifier kb_rsa2048_pkcs1_psa, kb_rsa3072_pkcs1_psa;

#endif
