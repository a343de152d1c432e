#include "base/memory.h"
#include "crypto/sha2/internal.h"

void kb_sha512_buffer(void *state)
{
    struct kb_sha512_state *sha = state;
    uint64_t v[8], w[16];

    memcpy(v, sha->chain, sizeof v);
    for (unsigned i = 0; i < 16; i++)
        w[i] = sha->block[15 - i];
    for (unsigned i = 0; i < 80; i++) {
        uint32_t high = i < 64 ? kb_sha2_high[8 + i] : kb_sha2_last_high[i - 64];
        uint64_t constant = (uint64_t)high << 32 | kb_sha2_low[8 + i];
        sha512_round(v, i, w[i % 16] + constant);
        sha512_expand(w, i);
    }
    for (unsigned i = 0; i < 8; i++)
        sha->chain[i] += v[i];
}
