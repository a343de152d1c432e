#include "crypto/ed25519/internal.h"
#include "crypto/sha2/sha2.h"

/* Not inlined, so that the state is off the stack before the curve's work begins. */
static __attribute__((noinline)) void hash(uint8_t *challenge, const struct kb_claim *claim,
                                           const uint8_t *key, const struct kb_hash *sha512)
{
    struct kb_sha512_state state;

    sha512->start(&state);
    sha512->update(&state, claim->signature, KB_FIELD_SIZE);
    sha512->update(&state, key, KB_ED25519_KEY_SIZE);
    sha512->update(&state, claim->message, claim->message_size);
    sha512->finish(&state, challenge);
}

kb_verdict kb_ed25519_challenge(const struct kb_claim *claim, const uint8_t *key,
                                const struct kb_hash *sha512, kb_verifier *challenged)
{
    uint8_t challenge[KB_ED25519_CHALLENGE_SIZE];
    const struct kb_claim hashed = {
        claim->key,       claim->key_size,       challenge,         sizeof challenge,
        claim->signature, claim->signature_size, claim->keep_alive,
    };

    if (claim->signature_size != KB_ED25519_SIGNATURE_SIZE)
        return KB_REFUSE;
    hash(challenge, claim, key, sha512);
    return challenged(&hashed);
}
