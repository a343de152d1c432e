#include "base/bytes.h"
#include "base/memory.h"
#include "crypto/rsa/internal.h"

enum { LIMBS_MAX = KB_RSA3072_SIZE / 4 };

bool kb_rsa_prepare(uint8_t *prepared, const uint8_t *key, size_t key_size)
{
    const struct kb_claim claim = {.key = key, .key_size = key_size};
    size_t count = key_size / 4;
    uint32_t n[LIMBS_MAX];
    uint32_t scratch[LIMBS_MAX];
    uint32_t wide[2 * LIMBS_MAX] = {0};

    if ((key_size != KB_RSA2048_SIZE && key_size != KB_RSA3072_SIZE) ||
        !kb_rsa_load_modulus(n, &claim, count))
        return false;
    kb_limbs_sub(wide + count, wide, n, count); /* R - n is R mod n, since n > R / 2 */
    kb_rsa_remainder(wide, n, count, scratch, &claim);

    kb_store_le32(prepared + offsetof(struct kb_rsa_prepared, tag), KB_RSA_TAG);
    kb_store_le32(prepared + offsetof(struct kb_rsa_prepared, inverse), kb_mont_inverse(n[0]));
    uint8_t *limbs = prepared + offsetof(struct kb_rsa_prepared, limbs);
    memcpy(limbs, n, key_size);
    memcpy(limbs + key_size, wide, key_size);
    return true;
}
