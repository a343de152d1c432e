#include "base/memory.h"
#include "crypto/aes/aes.h"

void kb_cmac_start(struct kb_cmac *cmac, const struct kb_aes *aes)
{
    *cmac = (struct kb_cmac){.aes = aes};
}

void kb_cmac_update(struct kb_cmac *cmac, const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        if (cmac->used == KB_AES_BLOCK_SIZE) {
            kb_aes_encrypt(cmac->aes, cmac->chain, 1);
            cmac->used = 0;
        }
        cmac->chain[cmac->used++] ^= bytes[i];
    }
}

/* Multiplies a big-endian block by x modulo x^128 + x^7 + x^2 + x + 1. */
static void double_block(uint8_t block[KB_AES_BLOCK_SIZE])
{
    unsigned carry = -(unsigned)(block[0] >> 7) & 0x87;
    for (size_t i = KB_AES_BLOCK_SIZE; i--; carry >>= 8) {
        carry ^= (unsigned)block[i] << 1;
        block[i] = (uint8_t)carry;
    }
}

void kb_cmac_finish(struct kb_cmac *cmac, uint8_t tag[KB_AES_BLOCK_SIZE])
{
    /* The subkey is made in `tag`, which the last encryption overwrites. */
    memset(tag, 0, KB_AES_BLOCK_SIZE);
    kb_aes_encrypt(cmac->aes, tag, 1);
    double_block(tag);
    if (cmac->used < KB_AES_BLOCK_SIZE) {
        double_block(tag);
        cmac->chain[cmac->used] ^= 0x80;
    }
    for (size_t i = 0; i < KB_AES_BLOCK_SIZE; i++)
        tag[i] ^= cmac->chain[i];
    kb_aes_encrypt(cmac->aes, tag, 1);
    kb_wipe(cmac, sizeof *cmac);
}
