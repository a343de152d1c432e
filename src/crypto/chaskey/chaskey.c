#include "crypto/chaskey/chaskey.h"

#include "crypto/blocks.h"

static void start(void *state, const uint8_t *key)
{
    struct kb_chaskey_state *chaskey = state;
    for (size_t i = 0; i < 4; i++)
        chaskey->chain[i] = chaskey->key[i] = kb_load_le32(key + 4 * i);
    chaskey->held_size = 0;
}

static void update(void *state, const uint8_t *bytes, size_t size)
{
    struct kb_chaskey_state *chaskey = state;
    kb_absorb_but_last(kb_chaskey12_blocks, chaskey->chain, sizeof chaskey->held, chaskey->held,
                       &chaskey->held_size, bytes, size);
}

/* Multiplies by x modulo x^128 + x^7 + x^2 + x + 1. */
static void double_key(uint32_t key[4])
{
    uint32_t carry = -(key[3] >> 31) & 0x87;
    for (size_t i = 0; i < 4; i++) {
        uint32_t word = key[i];
        key[i] = word << 1 ^ carry;
        carry = word >> 31;
    }
}

static void finish(void *state, uint8_t *tag)
{
    struct kb_chaskey_state *chaskey = state;
    uint32_t used = chaskey->held_size;

    /* A whole last block goes between two copies of 2 * key, a padded one between 4 * key. */
    double_key(chaskey->key);
    if (used < sizeof chaskey->held)
        double_key(chaskey->key);
    for (uint32_t i = used; i < sizeof chaskey->held; i++)
        chaskey->held[i] = i == used;
    for (size_t i = 0; i < 4; i++)
        chaskey->chain[i] ^= chaskey->key[i];
    kb_chaskey12_blocks(chaskey->chain, chaskey->held, 1);
    for (size_t i = 0; i < 4; i++)
        kb_store_le32(tag + 4 * i, chaskey->chain[i] ^ chaskey->key[i]);
    kb_wipe(chaskey, sizeof *chaskey);
}

const struct kb_mac kb_chaskey12_fast = {
    start, update, finish, KB_CHASKEY_KEY_SIZE, KB_CHASKEY_TAG_SIZE,
};
