#include "crypto/bignum/bignum.h"

void kb_sqr256(uint32_t product[16], const uint32_t a[8])
{
    kb_mul256(product, a, a);
}
