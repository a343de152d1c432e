/* Integers modulo q = 2^23 - 2^13 + 1. Any representative that fits an int32_t will do.
 * Nothing here branches. */
#ifndef KB_MLDSA_FIELD_H
#define KB_MLDSA_FIELD_H

#include <stdint.h>

enum {
    KB_MLDSA_Q = 8380417,
    KB_MLDSA_Q_INVERSE = 58728449, /* modulo 2^32 */
    KB_MLDSA_2_POW_32 = 4193792,   /* modulo q, like the next two */
    KB_MLDSA_2_POW_48 = 196580,
    KB_MLDSA_2_POW_56 = 41978,
};

#define KB_MLDSA_INLINE static inline __attribute__((always_inline))

KB_MLDSA_INLINE int32_t kb_mldsa_multiply_high(int32_t a, int32_t b)
{
    return (int32_t)((int64_t)a * b >> 32);
}

/* x / 2^32, within q / 2 of that quotient over the integers (Montgomery). */
KB_MLDSA_INLINE int32_t kb_mldsa_montgomery(int64_t x)
{
    int32_t multiple = (int32_t)((uint32_t)x * KB_MLDSA_Q_INVERSE);
    return (int32_t)(x >> 32) - kb_mldsa_multiply_high(multiple, KB_MLDSA_Q);
}

/* a b / 2^32 */
KB_MLDSA_INLINE int32_t kb_mldsa_multiply(int32_t a, int32_t b)
{
    return kb_mldsa_montgomery((int64_t)a * b);
}

/* A representative in (-2^21, 2^23 + 2^21). */
KB_MLDSA_INLINE int32_t kb_mldsa_reduce(int32_t x)
{
    return x - (x >> 23) * KB_MLDSA_Q;
}

/* The representative in [0, q). */
KB_MLDSA_INLINE int32_t kb_mldsa_canonical(int32_t x)
{
    x = kb_mldsa_reduce(x) - KB_MLDSA_Q;
    x += x >> 31 & KB_MLDSA_Q;
    return x + (x >> 31 & KB_MLDSA_Q);
}

/* The fractional part of x / q in units of 2^-32, off by between -5/4 and 1/4. The constant is
 * 2^64 / q - 513 2^32, rounded. */
KB_MLDSA_INLINE uint32_t kb_mldsa_fraction(int32_t x)
{
    return (uint32_t)x * 513 + (uint32_t)kb_mldsa_multiply_high(x, -2145647103);
}

/* HighBits(x) of FIPS 204 is x cells / q, rounded, modulo cells. No x comes nearer to the border of
 * a cell than 2^31 / (q cells) > 5 units of the fraction, so its error does not show. */
KB_MLDSA_INLINE uint32_t kb_mldsa_high_bits(int32_t x, uint32_t cells)
{
    uint32_t shifted = kb_mldsa_fraction(x) + (UINT32_C(1) << 31) / cells;
    return (uint32_t)((uint64_t)shifted * cells >> 32);
}

/* A number whose high bits are UseHint(1, x): x moves one cell up if its low bits are positive,
 * else one down. Taking 1 from the fraction puts x = 0 on the lower side. */
KB_MLDSA_INLINE int32_t kb_mldsa_follow_hint(int32_t x, uint32_t cells)
{
    int32_t width = (int32_t)((KB_MLDSA_Q - 1) / cells);
    int32_t lower = (int32_t)((kb_mldsa_fraction(x) - 1) * cells) >> 31;
    return x + ((width ^ lower) - lower);
}

#endif
