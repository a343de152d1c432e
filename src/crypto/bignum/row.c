#include "crypto/bignum/bignum.h"

uint32_t kb_limbs_mul_add(uint32_t *sum, const uint32_t *a, uint32_t factor, size_t count)
{
    uint32_t carry = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t wide = (uint64_t)a[i] * factor + sum[i] + carry; /* at most 2^64 - 1 */
        sum[i] = (uint32_t)wide;
        carry = (uint32_t)(wide >> 32);
    }
    return carry;
}
