#include "crypto/blake2s/blake2s.h"

#include "crypto/blocks.h"

const uint32_t kb_blake2s_start[8] = {
#include "crypto/sha2/sha256_start.inc"
};

static void start(void *state)
{
    struct kb_blake2s_state *blake = state;
    for (size_t i = 0; i < 8; i++)
        blake->chain[i] = kb_blake2s_start[i];
    blake->chain[0] ^= 0x01010000 | KB_BLAKE2S_SIZE; /* depth 1, fan-out 1, no key */
    blake->total = blake->last = blake->held_size = 0;
}

static void update(void *state, const uint8_t *bytes, size_t size)
{
    struct kb_blake2s_state *blake = state;
    kb_absorb_but_last(kb_blake2s_blocks, blake, sizeof blake->held, blake->held, &blake->held_size,
                       bytes, size);
}

static void finish(void *state, uint8_t *digest)
{
    struct kb_blake2s_state *blake = state;
    uint32_t padding = KB_BLAKE2S_BLOCK_SIZE - blake->held_size;

    memset(blake->held + blake->held_size, 0, padding);
    blake->total -= padding;
    blake->last = UINT32_MAX;
    kb_blake2s_blocks(blake, blake->held, 1);
    kb_copy(digest, (const uint8_t *)blake->chain, KB_BLAKE2S_SIZE);
}

const struct kb_hash kb_blake2s_fast = {start, update, finish, KB_BLAKE2S_SIZE};
