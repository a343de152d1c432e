/* The curves y^2 = x^3 - 3x + b modulo p, with a generator G of prime order n. In both, n < p < 2n
 * and the top bit of n is set. */
#ifndef KB_CRYPTO_ECDSA_CURVES_H
#define KB_CRYPTO_ECDSA_CURVES_H

#include "crypto/bignum/bignum.h"

/* The rows of a curve's constants. G and b are in Montgomery form, that is times R modulo p. */
enum { KB_CURVE_P, KB_CURVE_N, KB_CURVE_GX, KB_CURVE_GY, KB_CURVE_B, KB_CURVE_RR, KB_CURVE_ROWS };

struct kb_curve {
    struct kb_modulus field, order;
};

extern const struct kb_curve kb_p256_curve, kb_p384_curve;

static inline const uint32_t *kb_curve_constant(const struct kb_curve *curve, size_t row)
{
    return curve->field.limbs + row * curve->field.count;
}

#endif
