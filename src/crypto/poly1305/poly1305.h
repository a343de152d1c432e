/* Poly1305 (RFC 8439). A key may authenticate only one message. Time is constant only where the
 * 32 x 32 -> 64-bit multiplication's is: on Cortex-M4, M7 and M33, but not on M0+ or M3. */
#ifndef KB_CRYPTO_POLY1305_H
#define KB_CRYPTO_POLY1305_H

#include "keelboot/crypto.h"

enum { KB_POLY1305_KEY_SIZE = 32, KB_POLY1305_TAG_SIZE = 16 };

/* Kernels know the order of the first two members. */
struct kb_poly1305_state {
    uint32_t sum[5]; /* not yet multiplied by r; sum[4] <= 5 */
    uint32_t r[4];   /* clamped */
    uint32_t mask[4];
    uint32_t held_size;
    uint8_t held[16];
};

extern const struct kb_mac kb_poly1305_fast;

/* The kernel: sum = sum * r + block + top * 2^128 (mod 2^130 - 5), for each of one or more blocks.
 * `top` is 0 or 1. */
void kb_poly1305_blocks(struct kb_poly1305_state *state, const uint8_t *blocks, size_t count,
                        uint32_t top);

#endif
