#include "crypto/hmac/hmac.h"

#include "base/memory.h"

enum { INNER_PAD = 0x36, OUTER_PAD = 0x5c };

/* Xors `pad` into the key, and starts a hash with the result. */
static void start_padded(struct kb_hmac *hmac, uint8_t pad)
{
    for (size_t i = 0; i < hmac->block_size; i++)
        hmac->padded_key[i] ^= pad;
    hmac->hash->start(&hmac->state);
    kb_hmac_update(hmac, hmac->padded_key, hmac->block_size);
}

void kb_hmac_start(struct kb_hmac *hmac, const struct kb_hash *hash, size_t block_size,
                   const uint8_t *key, size_t key_size)
{
    hmac->hash = hash;
    hmac->block_size = block_size;
    memset(hmac->padded_key, 0, block_size);
    if (key_size > block_size) {
        hash->start(&hmac->state);
        hash->update(&hmac->state, key, key_size);
        hash->finish(&hmac->state, hmac->padded_key);
    } else if (key_size) {
        memcpy(hmac->padded_key, key, key_size);
    }
    start_padded(hmac, INNER_PAD);
}

void kb_hmac_update(struct kb_hmac *hmac, const uint8_t *bytes, size_t size)
{
    if (size)
        hmac->hash->update(&hmac->state, bytes, size);
}

void kb_hmac_finish(struct kb_hmac *hmac, uint8_t *tag)
{
    hmac->hash->finish(&hmac->state, tag);
    start_padded(hmac, INNER_PAD ^ OUTER_PAD);
    kb_hmac_update(hmac, tag, hmac->hash->size);
    hmac->hash->finish(&hmac->state, tag);
    kb_wipe(hmac, sizeof *hmac);
}
