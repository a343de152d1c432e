#include "base/bytes.h"
#include "crypto/poly1305/poly1305.h"

/* r[1] to r[3] are multiples of 4 and 2^130 = 5, so 2^128 * r[i] = r[i] + r[i] / 4. */
static uint64_t wrapped(uint32_t r)
{
    return r + (r >> 2);
}

static uint32_t low_word(uint64_t *carry, uint64_t column)
{
    column += *carry;
    *carry = column >> 32;
    return (uint32_t)column;
}

void kb_poly1305_blocks(struct kb_poly1305_state *state, const uint8_t *blocks, size_t count,
                        uint32_t top)
{
    const uint64_t r0 = state->r[0], r1 = state->r[1], r2 = state->r[2], r3 = state->r[3];
    const uint64_t s1 = wrapped(state->r[1]), s2 = wrapped(state->r[2]), s3 = wrapped(state->r[3]);
    uint32_t h0 = state->sum[0], h1 = state->sum[1], h2 = state->sum[2], h3 = state->sum[3];
    uint32_t h4 = state->sum[4];

    for (; count; count--, blocks += 16) {
        /* Columns stay below 2^63, and the part above 2^128 below 9 * 2^28. */
        uint64_t carry = 0;
        uint32_t t0 =
            low_word(&carry, h0 * r0 + h1 * s3 + h2 * s2 + h3 * s1 + kb_load_le32(blocks));
        uint32_t t1 =
            low_word(&carry, h0 * r1 + h1 * r0 + h2 * s3 + h3 * s2 + kb_load_le32(blocks + 4));
        uint32_t t2 =
            low_word(&carry, h0 * r2 + h1 * r1 + h2 * r0 + h3 * s3 + kb_load_le32(blocks + 8));
        uint32_t t3 =
            low_word(&carry, h0 * r3 + h1 * r2 + h2 * r1 + h3 * r0 + kb_load_le32(blocks + 12));
        uint32_t t4 = (uint32_t)carry + h4 * (uint32_t)r0;

        carry = (t4 >> 2) + (t4 & ~3u);
        h0 = low_word(&carry, t0);
        h1 = low_word(&carry, t1 + (uint64_t)(uint32_t)(h4 * s1));
        h2 = low_word(&carry, t2 + (uint64_t)(uint32_t)(h4 * s2));
        h3 = low_word(&carry, t3 + (uint64_t)(uint32_t)(h4 * s3));
        h4 = (t4 & 3) + (uint32_t)carry + top;
    }
    state->sum[0] = h0;
    state->sum[1] = h1;
    state->sum[2] = h2;
    state->sum[3] = h3;
    state->sum[4] = h4;
}
