#include "crypto/poly1305/poly1305.h"

#include "crypto/blocks.h"

static void start(void *state, const uint8_t *key)
{
    struct kb_poly1305_state *poly = state;
    for (size_t i = 0; i < 4; i++) {
        poly->sum[i] = 0;
        poly->r[i] = kb_load_le32(key + 4 * i) & (i ? 0x0ffffffc : 0x0fffffff);
        poly->mask[i] = kb_load_le32(key + 16 + 4 * i);
    }
    poly->sum[4] = poly->held_size = 0;
}

static void absorb(void *state, const uint8_t *blocks, size_t count)
{
    kb_poly1305_blocks(state, blocks, count, 1);
}

static void update(void *state, const uint8_t *bytes, size_t size)
{
    struct kb_poly1305_state *poly = state;
    kb_absorb_but_last(absorb, poly, sizeof poly->held, poly->held, &poly->held_size, bytes, size);
}

static void finish(void *state, uint8_t *tag)
{
    struct kb_poly1305_state *poly = state;
    uint32_t used = poly->held_size;

    for (uint32_t i = used; i < sizeof poly->held; i++)
        poly->held[i] = i == used;
    if (used)
        kb_poly1305_blocks(poly, poly->held, 1, used / sizeof poly->held);
    memset(poly->held, 0, sizeof poly->held); /* a block of zeros does the last multiplication */
    kb_poly1305_blocks(poly, poly->held, 1, 0);

    /* sum < 2p, and sum >= p just when sum + 5 reaches 2^130. Modulo 2^128, -p is 5. */
    uint64_t carry = 5;
    for (size_t i = 0; i < 4; i++)
        carry = (carry + poly->sum[i]) >> 32;
    carry = 5 * (((uint32_t)carry + poly->sum[4]) >> 2);
    for (size_t i = 0; i < 4; i++, carry >>= 32) {
        carry += (uint64_t)poly->sum[i] + poly->mask[i];
        kb_store_le32(tag + 4 * i, (uint32_t)carry);
    }
    kb_wipe(poly, sizeof *poly);
}

const struct kb_mac kb_poly1305_fast = {
    start, update, finish, KB_POLY1305_KEY_SIZE, KB_POLY1305_TAG_SIZE,
};
