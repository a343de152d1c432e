#include "crypto/qdsa/hash.h"

#include "base/memory.h"

enum { RATE = 68, DIGEST_SIZE = 32 };

/* From FIPS 202: the low halves of constants 12 to 21. */
const uint32_t kb_qdsa_round_constants[KB_QDSA_ROUNDS] = {
    0x8000808b, 0x0000008b, 0x00008089, 0x00008003, 0x00008002,
    0x00000080, 0x0000800a, 0x8000000a, 0x80008081, 0x00008080,
};

void kb_qdsa_hash_start(void *state)
{
    memset(state, 0, sizeof(struct kb_qdsa_sponge));
}

void kb_qdsa_hash_update(void *state, const uint8_t *bytes, size_t size)
{
    struct kb_qdsa_sponge *sponge = state;
    const uint8_t *end = bytes + size;
    uint32_t position = sponge->position;
    while (bytes != end) {
        if (position == 0 && end - bytes >= RATE && (uintptr_t)bytes % 4 == 0) {
            for (unsigned i = 0; i < RATE / 4; i++, bytes += 4)
                sponge->lanes[i] = *(const uint32_t *)bytes;
        } else {
            ((uint8_t *)sponge->lanes)[position++] = *bytes++;
            if (position < RATE)
                continue;
        }
        kb_qdsa_permute(sponge->lanes);
        position = 0;
    }
    sponge->position = position;
}

const uint8_t *kb_qdsa_hash_close(struct kb_qdsa_sponge *sponge)
{
    uint8_t *block = (uint8_t *)sponge->lanes;
    memset(block + sponge->position, 0, RATE - sponge->position);
    block[sponge->position] = 0x01;
    block[RATE - 1] |= 0x80;
    kb_qdsa_permute(sponge->lanes);
    return block;
}

static void finish(void *state, uint8_t *digest)
{
    memcpy(digest, kb_qdsa_hash_close(state), DIGEST_SIZE);
}

const struct kb_hash kb_qdsa_hash = {kb_qdsa_hash_start, kb_qdsa_hash_update, finish, DIGEST_SIZE};
