#include <err.h>
#include <openssl/evp.h>

#include "base/seeded.h"
#include "crypto/ed25519/ed25519.h"
#include "samples/sample.h"

void sample_ed25519(struct sample *sample, uint64_t seed)
{
    uint8_t secret[32];

    seeded_fill(&seed, secret, sizeof secret);
    seeded_fill(&seed, sample->message, sizeof sample->message);
    sample->key_size = KB_ED25519_KEY_SIZE;
    sample->prepared_size = KB_ED25519_PREPARED_SIZE;
    sample->signature_size = KB_ED25519_SIGNATURE_SIZE;

    EVP_PKEY *key = EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, NULL, secret, sizeof secret);
    EVP_MD_CTX *signer = EVP_MD_CTX_new();
    if (!key || !signer || !EVP_PKEY_get_raw_public_key(key, sample->key, &sample->key_size) ||
        !EVP_DigestSignInit(signer, NULL, NULL, NULL, key) ||
        !EVP_DigestSign(signer, sample->signature, &sample->signature_size, sample->message,
                        sizeof sample->message) ||
        !kb_ed25519_prepare(sample->prepared, sample->key))
        errx(2, "cannot make an Ed25519 sample");
    EVP_MD_CTX_free(signer);
    EVP_PKEY_free(key);
}
