/* The record is the content key, wrapped as in RFC 3394 under a device key of the same size. */
#include "base/memory.h"
#include "crypto/aes/aes.h"
#include "keelboot/decrypt.h"

kb_status kb_open_aes_wrap(const struct kb_decryption *decryption, const struct kb_key_wrap *wrap,
                           const struct kb_key_record *record, struct kb_content_key *key,
                           void (*keep_alive)(void))
{
    struct kb_aes aes;
    (void)wrap;

    if (record->size != key->size + KB_AES_WRAP_OVERHEAD)
        return KB_KEY_RECORD;
    if (decryption->secret_size != key->size || !kb_aes_start(&aes, decryption->secret, key->size))
        return KB_OTHER_DEVICE;
    if (keep_alive)
        keep_alive();
    kb_verdict verdict = kb_aes_unwrap(&aes, record->bytes, key->bytes, key->size);
    kb_wipe(&aes, sizeof aes);
    return verdict == KB_ACCEPT ? KB_OK : KB_OTHER_DEVICE;
}
