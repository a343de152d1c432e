#include "base/memory.h"
#include "crypto/aes/aes.h"

static void add_to_counter(uint8_t *sum, const uint8_t *counter, size_t blocks)
{
    for (size_t i = KB_AES_BLOCK_SIZE; i--; blocks >>= 8) {
        blocks += counter[i];
        sum[i] = (uint8_t)blocks;
    }
}

void kb_aes_ctr(const struct kb_aes *aes, const uint8_t counter[KB_AES_BLOCK_SIZE], size_t offset,
                uint8_t *bytes, size_t size)
{
    uint8_t stream[2 * KB_AES_BLOCK_SIZE];
    size_t block = offset / KB_AES_BLOCK_SIZE;

    for (size_t at = offset % KB_AES_BLOCK_SIZE; size; at = 0) {
        add_to_counter(stream, counter, block++);
        add_to_counter(stream + KB_AES_BLOCK_SIZE, counter, block++);
        kb_aes_encrypt(aes, stream, 2);
        for (; size && at < sizeof stream; size--)
            *bytes++ ^= stream[at++];
    }
    kb_wipe(stream, sizeof stream);
}
