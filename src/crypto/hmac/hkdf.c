#include "base/memory.h"
#include "crypto/hmac/hmac.h"

bool kb_hkdf(const struct kb_hkdf *input, uint8_t *output, size_t size)
{
    const size_t digest_size = input->hash->size;
    struct kb_hmac hmac;
    uint8_t key[KB_DIGEST_MAX], block[KB_DIGEST_MAX];

    if (size > UINT8_MAX * digest_size)
        return false;

    kb_hmac_start(&hmac, input->hash, input->block_size, input->salt, input->salt_size);
    kb_hmac_update(&hmac, input->secret, input->secret_size);
    kb_hmac_finish(&hmac, key);

    for (uint8_t number = 1; size; number++) {
        kb_hmac_start(&hmac, input->hash, input->block_size, key, digest_size);
        if (number > 1)
            kb_hmac_update(&hmac, block, digest_size);
        kb_hmac_update(&hmac, input->info, input->info_size);
        kb_hmac_update(&hmac, &number, 1);
        kb_hmac_finish(&hmac, block);

        size_t taken = size < digest_size ? size : digest_size;
        memcpy(output, block, taken);
        output += taken;
        size -= taken;
    }
    kb_wipe(key, sizeof key);
    kb_wipe(block, sizeof block);
    return true;
}
