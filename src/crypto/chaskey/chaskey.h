/* Chaskey-12 (ISO/IEC 29192-6), with a full tag. It only adds, rotates and xors, so its time is
 * constant on every core. */
#ifndef KB_CRYPTO_CHASKEY_H
#define KB_CRYPTO_CHASKEY_H

#include "keelboot/crypto.h"

enum { KB_CHASKEY_KEY_SIZE = 16, KB_CHASKEY_TAG_SIZE = 16 };

struct kb_chaskey_state {
    uint32_t chain[4];
    uint32_t key[4];
    uint32_t held_size;
    uint8_t held[16];
};

extern const struct kb_mac kb_chaskey12_fast;

/* The kernel: xors each of one or more blocks into the four words at `chain`, and permutes them. */
void kb_chaskey12_blocks(void *chain, const uint8_t *blocks, size_t count);

#endif
