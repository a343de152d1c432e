#include "crypto/bignum/bignum.h"
#include "crypto/ed25519/small.h"

uint32_t kb_ed25519_small_multiply(kb_field product, const kb_field a, const kb_field b)
{
    uint32_t wide[2 * KB_FIELD_WORDS];

    for (unsigned i = 0; i < KB_FIELD_WORDS; i++)
        wide[i] = 0;
    for (unsigned i = 0; i < KB_FIELD_WORDS; i++)
        wide[KB_FIELD_WORDS + i] = kb_limbs_mul_add(wide + i, a, b[i], KB_FIELD_WORDS);
    for (unsigned i = 0; i < KB_FIELD_WORDS; i++)
        product[i] = wide[i];
    return kb_limbs_mul_add(product, wide + KB_FIELD_WORDS, 38, KB_FIELD_WORDS);
}
