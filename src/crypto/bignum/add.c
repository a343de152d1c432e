#include "crypto/bignum/bignum.h"

uint32_t kb_limbs_add(uint32_t *sum, const uint32_t *a, const uint32_t *b, size_t count)
{
    uint32_t carry = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t wide = (uint64_t)a[i] + b[i] + carry;
        sum[i] = (uint32_t)wide;
        carry = (uint32_t)(wide >> 32);
    }
    return carry;
}

uint32_t kb_limbs_sub(uint32_t *difference, const uint32_t *a, const uint32_t *b, size_t count)
{
    uint32_t borrow = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t wide = (uint64_t)a[i] - b[i] - borrow;
        difference[i] = (uint32_t)wide;
        borrow = (uint32_t)(wide >> 63);
    }
    return borrow;
}
