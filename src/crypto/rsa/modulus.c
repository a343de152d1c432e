/* Raw keys, and division by them. */
#include "base/memory.h"
#include "crypto/rsa/internal.h"

bool kb_rsa_load_modulus(uint32_t *n, const struct kb_claim *claim, size_t count)
{
    if (claim->key_size != 4 * count)
        return false;
    kb_limbs_load_be(n, claim->key, count);
    uint32_t common = UINT32_MAX;
    for (size_t i = 0; i < count; i++)
        common &= n[i];
    return n[0] & n[count - 1] >> 31 && common != UINT32_MAX; /* erased flash is all ones */
}

bool kb_rsa_modulus_intact(const uint32_t *n, const struct kb_claim *claim, uint32_t *scratch)
{
    kb_limbs_load_be(scratch, claim->key, claim->key_size / 4);
    return memcmp(n, scratch, claim->key_size) == 0;
}

static uint64_t two_limbs(const uint32_t *limbs)
{
    return (uint64_t)limbs[1] << 32 | limbs[0];
}

/* 2^32 * rest / (divisor + 1) for rest <= divisor, bit by bit since not every core divides. */
static uint32_t estimate_quotient(uint64_t rest, uint64_t divisor)
{
    uint32_t quotient = 0;
    for (int bit = 0; bit < 32; bit++) {
        uint64_t gap = divisor - rest;
        quotient *= 2;
        if (rest > gap) {
            rest += ~gap;
            quotient++;
        } else {
            rest *= 2;
        }
    }
    return quotient;
}

/* Long division, a limb at a time. The estimate from the top 64 bits is never too large, and is one
 * too small about once in 2^30. Adding q * (R - n) and taking q off the top subtracts q * n. */
void kb_rsa_remainder(uint32_t *wide, const uint32_t *n, size_t count, uint32_t *scratch,
                      const struct kb_claim *claim)
{
    for (size_t i = 0; i < count; i++)
        scratch[i] = ~n[i];
    scratch[0]++; /* n is odd, so nothing is carried */

    for (size_t i = count; i--;) {
        uint32_t *window = wide + i;
        uint32_t q = estimate_quotient(two_limbs(window + count - 1), two_limbs(n + count - 2));
        do {
            window[count] += kb_limbs_mul_add(window, scratch, q, count) - q;
            q = 1;
        } while (window[count] || !kb_limbs_below(window, n, count));
        kb_keep_alive(claim);
    }
}
