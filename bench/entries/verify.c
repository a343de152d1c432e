/* The production verifier BENCH_VERIFIER behind the call that the meter makes. */
#include "keelboot/crypto.h"

kb_verifier BENCH_VERIFIER;

int bench_verify(const uint8_t *key, size_t key_size, const uint8_t *message, size_t message_size,
                 const uint8_t *signature, size_t signature_size);

int bench_verify(const uint8_t *key, size_t key_size, const uint8_t *message, size_t message_size,
                 const uint8_t *signature, size_t signature_size)
{
    const struct kb_claim claim = {
        key, key_size, message, message_size, signature, signature_size, NULL,
    };
    return BENCH_VERIFIER(&claim) != KB_ACCEPT;
}
