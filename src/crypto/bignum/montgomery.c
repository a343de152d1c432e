#include "crypto/bignum/bignum.h"

/* Each turn adds a * b[i] and the multiple of n that clears the lowest limb, then moves the window
 * up by that limb. The last window, with `top` above it, is below 2n. */
void kb_mont_mul_in(uint32_t *result, const uint32_t *a, const uint32_t *b,
                    const struct kb_modulus *modulus, uint32_t *scratch)
{
    size_t count = modulus->count;
    uint32_t *window = scratch;
    uint32_t top = 0;

    for (size_t i = 0; i < count; i++)
        window[i] = 0;
    for (size_t i = 0; i < count; i++, window++) {
        uint64_t carry = (uint64_t)top + kb_limbs_mul_add(window, a, b[i], count);
        carry += kb_limbs_mul_add(window, modulus->limbs, window[0] * modulus->inverse, count);
        window[count] = (uint32_t)carry;
        top = (uint32_t)(carry >> 32);
    }
    if (kb_limbs_sub(result, window, modulus->limbs, count) > top)
        kb_limbs_add(result, result, modulus->limbs, count);
}
