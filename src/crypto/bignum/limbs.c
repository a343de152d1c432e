#include "base/bytes.h"
#include "crypto/bignum/bignum.h"

bool kb_limbs_below(const uint32_t *a, const uint32_t *b, size_t count)
{
    while (count--) {
        if (a[count] != b[count])
            return a[count] < b[count];
    }
    return false;
}

bool kb_limbs_are_zero(const uint32_t *a, size_t count)
{
    uint32_t bits = 0;
    do
        bits |= *a++;
    while (--count);
    return bits == 0;
}

void kb_limbs_load_be(uint32_t *limbs, const uint8_t *bytes, size_t count)
{
    uint32_t *limb = limbs + count;
    do {
        *--limb = kb_load_be32(bytes);
        bytes += 4;
    } while (limb != limbs);
}

/* Newton's method: an odd number is its own inverse modulo 8, and each step doubles the bits. */
uint32_t kb_mont_inverse(uint32_t odd)
{
    uint32_t inverse = odd;
    for (int step = 0; step < 4; step++)
        inverse *= 2 - odd * inverse;
    return 0 - inverse;
}

void kb_mont_mul(uint32_t *result, const uint32_t *a, const uint32_t *b,
                 const struct kb_modulus *modulus)
{
    uint32_t scratch[2 * KB_CURVE_LIMBS_MAX];
    kb_mont_mul_in(result, a, b, modulus, scratch);
}
