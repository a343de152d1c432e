#include "base/memory.h"
#include "crypto/sha2/internal.h"

void kb_sha256_buffer(void *state)
{
    struct kb_sha256_state *sha = state;
    uint32_t v[8], w[16];

    memcpy(v, sha->chain, sizeof v);
    for (unsigned i = 0; i < 16; i++)
        w[i] = sha->block[15 - i];
    for (unsigned i = 0; i < 64; i++) {
        sha256_round(v, i, w[i % 16] + kb_sha2_high[8 + i]);
        sha256_expand(w, i);
    }
    for (unsigned i = 0; i < 8; i++)
        sha->chain[i] += v[i];
}
