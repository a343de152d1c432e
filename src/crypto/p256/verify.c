#include "crypto/p256/verify.h"

#include "crypto/inverse/inverse.h"

bool kb_p256_scalars(struct kb_ecdsa_scalars *scalars, const struct kb_claim *claim)
{
    static const uint32_t unit[KB_P256_LIMBS] = {1};
    const struct kb_modulus *order = &kb_p256_curve.order;
    uint32_t s[KB_P256_LIMBS];

    if (!kb_ecdsa_load_s(s, claim, order))
        return false;
    kb_keep_alive(claim);
    kb_mont_mul(s, s, unit, order);
    kb_inverse(s, s, order->limbs);
    kb_keep_alive(claim);
    kb_ecdsa_divide(scalars, s, claim, order);
    return true;
}

/* Compares x with r z^2, which needs no inversion. */
kb_verdict kb_p256_conclude(const struct kb_p256_point *sum, struct kb_ecdsa_scalars *scalars,
                            const struct kb_claim *claim)
{
    kb_p256_element r, expected, difference;

    if (!kb_ecdsa_confirm(scalars, claim, &kb_p256_curve.order) || kb_p256_is_zero(sum->z))
        return KB_REFUSE;
    kb_limbs_load_be(r, claim->signature, KB_P256_LIMBS);
    do {
        kb_p256_sqr(expected, sum->z);
        kb_p256_mul(expected, expected, r);
        kb_p256_mul(expected, expected, kb_p256_constant(KB_CURVE_RR));
        kb_p256_sub(difference, expected, sum->x);
    } while (!kb_p256_is_zero(difference) && kb_ecdsa_next_x(r, &kb_p256_curve));
    return kb_same(sum->x, expected, sizeof expected);
}
