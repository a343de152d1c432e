/* Arithmetic modulo p = 2^256 - 2^224 + 2^192 + 2^96 - 1, in Montgomery form with R = 2^256.
 *
 * Every element, given or returned, is below p. A result may take the place of an operand. The
 * kernels have no branch or address that depends on a value; the portable twins have. */
#ifndef KB_CRYPTO_P256_FIELD_H
#define KB_CRYPTO_P256_FIELD_H

#include "crypto/ecdsa/curves.h"

enum { KB_P256_LIMBS = 8 };

typedef uint32_t kb_p256_element[KB_P256_LIMBS];

/* a b / R and a^2 / R. */
void kb_p256_mul(kb_p256_element result, const kb_p256_element a, const kb_p256_element b);
void kb_p256_sqr(kb_p256_element result, const kb_p256_element a);

void kb_p256_add(kb_p256_element result, const kb_p256_element a, const kb_p256_element b);
void kb_p256_sub(kb_p256_element result, const kb_p256_element a, const kb_p256_element b);
void kb_p256_half(kb_p256_element result, const kb_p256_element a);

static inline const uint32_t *kb_p256_constant(size_t row)
{
    return kb_curve_constant(&kb_p256_curve, row);
}

#endif
