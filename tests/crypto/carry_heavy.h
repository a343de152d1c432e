/* Numbers for the tests of multi-limb arithmetic. */
#ifndef TESTS_CARRY_HEAVY_H
#define TESTS_CARRY_HEAVY_H

#include <openssl/bn.h>

#include "support/test.h"

/* Random limbs, or limbs from the values that make carries run far. */
static inline void draw_limbs(uint64_t *seed, uint32_t *limbs, size_t count)
{
    static const uint32_t edges[] = {
        0xffffffff, 0, 1, 0xfffffffe, 0x80000000, 0x7fffffff, 0xffff0000, 0xffff, 0x10000,
    };
    static const uint32_t choices[] = {1, 2, 2, 3, KB_COUNT(edges), KB_COUNT(edges)};
    uint32_t style = seeded_below(seed, KB_COUNT(choices) + 2);
    seeded_fill(seed, limbs, 4 * count);
    for (size_t i = 0; i < count && style < KB_COUNT(choices); i++) {
        if (style % 2 == 0 || seeded_below(seed, 5))
            limbs[i] = edges[seeded_below(seed, choices[style])];
    }
}

/* OpenSSL's form of a number, until the context's frame ends. */
static inline BIGNUM *number(BN_CTX *context, const uint32_t *limbs, size_t count)
{
    return BN_lebin2bn((const uint8_t *)limbs, (int)(4 * count), BN_CTX_get(context));
}

#endif
