#include "crypto/aes/aes.h"
#include "keelboot/decrypt.h"

_Static_assert(sizeof(struct kb_aes) <= sizeof(struct kb_cipher_state), "state too large");

static void start(struct kb_cipher_state *state, const struct kb_content_key *key)
{
    kb_aes_start((struct kb_aes *)state, key->bytes, key->size);
}

static void apply(const struct kb_cipher_state *state, uint32_t offset, uint8_t *bytes,
                  uint32_t size)
{
    static const uint8_t counter[KB_AES_BLOCK_SIZE];
    kb_aes_ctr((const struct kb_aes *)state, counter, offset, bytes, size);
}

const struct kb_cipher kb_aes_ctr_cipher = {start, apply};
