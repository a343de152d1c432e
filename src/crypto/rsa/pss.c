/* EMSA-PSS (RFC 8017, 9.1.2). The block is
 *     (00 ... 00 01 || salt) xor MGF1(H) || H || bc,  where H = SHA-256(8 zeros || digest || salt),
 * with its top bit cleared. */
#include "crypto/blocks.h"
#include "crypto/rsa/internal.h"

enum { PREFIX_SIZE = 8, COUNTER_SIZE = 4, SEPARATOR = 1, TRAILER = 0xbc };

/* Removes MGF1(H) from whole digests' worth of the block. `seed` is H and a counter of zero. */
static void unmask(uint32_t *block, size_t size, uint8_t *seed, kb_sha256_short *hash)
{
    uint32_t mask[KB_SHA256_SIZE / 4];
    for (const uint32_t *end = block + size / 4; block < end;) {
        hash(seed, KB_SHA256_SIZE + COUNTER_SIZE, (uint8_t *)mask);
        seed[KB_SHA256_SIZE + COUNTER_SIZE - 1]++;
        for (size_t i = 0; i < KB_COUNT(mask); i++)
            *block++ ^= mask[i];
    }
}

KB_APART kb_verdict kb_rsa_pss(uint8_t *block, const uint8_t *digest,
                               const struct kb_rsa_scheme *scheme)
{
    size_t size = 4 * scheme->count;
    uint8_t *seed = block + size + KB_SHA256_BLOCK_SIZE; /* beyond the salted digest's padding */
    uint8_t *computed = seed + KB_SHA256_BLOCK_SIZE;
    uint8_t *salt_end = block + size - 1 - KB_SHA256_SIZE;
    uint8_t *salt = salt_end - scheme->salt_size;
    uint32_t flaws = (block[0] & 0x80U) | (block[size - 1] ^ TRAILER);

    kb_copy(seed, salt_end, KB_SHA256_SIZE);
    kb_store_le32(seed + KB_SHA256_SIZE, 0);
    unmask((void *)block, size - KB_SHA256_SIZE, seed, scheme->hash);
    block[0] &= 0x7f;
    salt[-1] ^= SEPARATOR;
    size_t zeros = (size_t)(salt - block);
    for (; zeros % 4; zeros--)
        flaws |= block[zeros - 1];
    flaws |= !kb_limbs_are_zero((void *)block, zeros / 4);

    /* The zeros before the salt make room for the digest, and are the prefix. */
    kb_copy(salt - KB_SHA256_SIZE, digest, KB_SHA256_SIZE);
    uint8_t *salted = salt - KB_SHA256_SIZE - PREFIX_SIZE;
    kb_sha256_short *hash = KB_AFRESH(scheme->hash);
    if (hash != KB_AFRESH(scheme->hash))
        return KB_REFUSE;
    hash(salted, (size_t)(salt_end - salted), computed);

    /* A mismatch shows in the verdict's upper half and a flaw in its lowest byte. */
    return kb_same(computed, seed, KB_SHA256_SIZE) + flaws;
}
