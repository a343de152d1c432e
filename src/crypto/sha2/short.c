#include "crypto/sha2/internal.h"

static void hash_in_place(kb_sha2_compress *compress, uint8_t *message, size_t size,
                          uint8_t *digest)
{
    static const uint32_t start[8] = {
#include "sha256_start.inc"
    };
    uint32_t chain[8];
    size_t blocks = (size + 8) / KB_SHA256_BLOCK_SIZE + 1;
    uint8_t *length = message + blocks * KB_SHA256_BLOCK_SIZE - 4;

    kb_store_le32(message + size, 0x80);
    for (uint8_t *zeros = message + size + 4; zeros < length; zeros += 4)
        kb_store_le32(zeros, 0);
    kb_store_le32(length, __builtin_bswap32((uint32_t)size * 8));
    for (size_t i = 0; i < 8; i++)
        chain[i] = start[i];
    compress(chain, message, blocks);
    for (size_t i = 0; i < 8; i++)
        kb_store_le32(digest + 4 * i, __builtin_bswap32(chain[i]));
}

void kb_sha256_short_fast(uint8_t *message, size_t size, uint8_t *digest)
{
    hash_in_place(kb_sha256_blocks, message, size, digest);
}

void kb_sha256_short_compact(uint8_t *message, size_t size, uint8_t *digest)
{
    hash_in_place(kb_sha256_blocks_compact, message, size, digest);
}

void kb_sha256_short_small(uint8_t *message, size_t size, uint8_t *digest)
{
    struct kb_sha256_state state;
    kb_sha256_small.start(&state);
    kb_sha256_small.update(&state, message, size);
    kb_sha256_small.finish(&state, digest);
}
