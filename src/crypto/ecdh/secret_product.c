#include "crypto/ecdh/secret_product.h"

uint32_t kb_secret_mul_add(uint32_t *sum, const uint32_t *a, uint32_t factor, size_t count)
{
    return kb_limbs_mul_add(sum, a, factor, count);
}

void kb_secret_field_multiply(kb_field product, const kb_field a, const kb_field b)
{
    kb_field_multiply(product, a, b);
}
