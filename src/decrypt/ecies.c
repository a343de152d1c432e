/* The record is E || T || C: a one-time public key, the HMAC of C, and the encrypted content key.
 */
#include "base/memory.h"
#include "crypto/ecdh/ecdh.h"
#include "crypto/hmac/hmac.h"

struct secrets {
    uint8_t shared[KB_SHARED_SECRET_SIZE];
    uint8_t derived[KB_CONTENT_KEY_MAX + KB_DIGEST_MAX]; /* an AES key, then an HMAC key */
    uint8_t tag[KB_DIGEST_MAX];
};

/* Not inlined, here and below, so that their states are never on the stack together. */
static __attribute__((noinline)) void derive_and_tag(struct secrets *secrets,
                                                     const struct kb_hash *hash,
                                                     const uint8_t *encrypted, uint32_t key_size)
{
    const struct kb_hkdf input = {
        .hash = hash,
        .block_size = (size_t)2 * hash->size,
        .secret = secrets->shared,
        .secret_size = sizeof secrets->shared,
        .info = (const uint8_t *)KB_ECIES_INFO,
        .info_size = sizeof KB_ECIES_INFO - 1,
    };
    struct kb_hmac hmac;

    kb_hkdf(&input, secrets->derived, key_size + hash->size);
    kb_hmac_start(&hmac, hash, input.block_size, secrets->derived + key_size, hash->size);
    kb_hmac_update(&hmac, encrypted, key_size);
    kb_hmac_finish(&hmac, secrets->tag);
}

static __attribute__((noinline)) void decrypt_key(const struct kb_cipher *cipher,
                                                  const uint8_t *derived, const uint8_t *encrypted,
                                                  struct kb_content_key *key)
{
    struct kb_cipher_state state;

    memcpy(key->bytes, derived, key->size);
    cipher->start(&state, key);
    memcpy(key->bytes, encrypted, key->size);
    cipher->apply(&state, 0, key->bytes, key->size);
    kb_wipe(&state, sizeof state);
}

kb_status kb_open_ecies(const struct kb_decryption *decryption, const struct kb_key_wrap *wrap,
                        const struct kb_key_record *record, struct kb_content_key *key,
                        void (*keep_alive)(void))
{
    uint32_t point_size = wrap->type == KB_TLV_KEY_P256 ? KB_P256_POINT_SIZE : KB_X25519_POINT_SIZE;
    uint32_t tag_size = wrap->hash->size;
    struct secrets secrets;
    kb_status status = KB_KEY_RECORD;

    if (record->size == point_size + tag_size + key->size &&
        wrap->agree(secrets.shared, decryption->secret, record->bytes, keep_alive)) {
        const uint8_t *tag = record->bytes + point_size;
        derive_and_tag(&secrets, wrap->hash, tag + tag_size, key->size);
        status = kb_same(secrets.tag, tag, tag_size) == KB_ACCEPT ? KB_OK : KB_OTHER_DEVICE;
        if (status == KB_OK)
            decrypt_key(decryption->cipher, secrets.derived, tag + tag_size, key);
    }
    kb_wipe(&secrets, sizeof secrets);
    return status;
}
