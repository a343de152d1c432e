/* BLAKE2s-256 (RFC 7693) without a key, for messages shorter than 4 GiB. */
#ifndef KB_CRYPTO_BLAKE2S_H
#define KB_CRYPTO_BLAKE2S_H

#include "keelboot/crypto.h"

enum { KB_BLAKE2S_SIZE = 32, KB_BLAKE2S_BLOCK_SIZE = 64 };

/* Kernels know the order of the first three members. */
struct kb_blake2s_state {
    uint32_t chain[8];
    uint32_t total; /* bytes compressed so far */
    uint32_t last;  /* all ones for the last block, else zero */
    uint32_t held_size;
    uint8_t held[KB_BLAKE2S_BLOCK_SIZE];
};

extern const struct kb_hash kb_blake2s_fast;

/* The kernel and its constants. It adds 64 to `total` before each of one or more blocks. */
void kb_blake2s_blocks(void *state, const uint8_t *blocks, size_t count);
extern const uint32_t kb_blake2s_start[8];

#endif
