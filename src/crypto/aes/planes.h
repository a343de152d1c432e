/* The steps of AES on two blocks at once, as eight planes: plane i holds bit i of every byte, at
 * position 8 * row + 2 * column + block. */
#ifndef KB_CRYPTO_AES_PLANES_H
#define KB_CRYPTO_AES_PLANES_H

#include "crypto/aes/aes.h"

/* Turns columns (word 2 * column + block) into planes, and planes back into columns. */
void kb_aes_transpose(uint32_t planes[8]);

/* `count` is 1 or 2. A single block is loaded twice. Storing wipes the planes. */
void kb_aes_load(uint32_t planes[8], const uint8_t *blocks, size_t count);
void kb_aes_store(uint32_t planes[8], uint8_t *blocks, size_t count);

void kb_aes_sub_bytes(uint32_t planes[8]);
void kb_aes_shift_rows(uint32_t planes[8]);
void kb_aes_mix_columns(uint32_t planes[8]);
void kb_aes_add_key(uint32_t planes[8], const uint32_t round_key[8]);

#endif
