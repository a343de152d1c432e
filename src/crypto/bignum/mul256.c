#include "crypto/bignum/bignum.h"

void kb_mul256(uint32_t product[16], const uint32_t a[8], const uint32_t b[8])
{
    for (size_t i = 0; i < 8; i++)
        product[i] = 0;
    for (size_t i = 0; i < 8; i++)
        product[i + 8] = kb_limbs_mul_add(product + i, a, b[i], 8);
}
