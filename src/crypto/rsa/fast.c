/* The public operation by Montgomery's method, with a raw or a prepared key. */
#include "crypto/rsa/internal.h"
#include "crypto/rsa/products.h"

enum { GUARD = 4 }; /* limbs of zeros on each side of a product */

/* Two products take turns, so that no result is ever copied. The value is the upper half of
 * `current`; it is below R, but not always below n. */
struct power {
    struct kb_rsa_ring ring;
    uint32_t *current, *next;
    const uint32_t *r_squared; /* of a prepared key */
};

/* value = value * R mod n */
typedef void lifter(struct power *power);

static uint32_t *value_of(const struct power *power)
{
    return power->current + power->ring.modulus.count;
}

/* Through one pointer: with a second, which a glitch could spoil, a constant could be stored. */
static void subtract_modulus(const struct power *power)
{
    const uint32_t *n = power->ring.modulus.limbs;
    uint32_t *limb = value_of(power);
    int64_t carry = 0;

    for (const uint32_t *end = limb + power->ring.modulus.count; limb != end; carry >>= 32) {
        carry += (int64_t)*limb - *n++;
        *limb++ = (uint32_t)carry;
    }
}

static bool below_modulus(const struct power *power)
{
    return kb_limbs_below(value_of(power), power->ring.modulus.limbs, power->ring.modulus.count);
}

/* value = next / R mod n */
static void reduce(struct power *power)
{
    uint32_t *product = power->next;
    power->next = power->current;
    power->current = product;
    if (kb_rsa_reduce(product, &power->ring))
        subtract_modulus(power);
}

static void multiply(struct power *power, const uint32_t *factor)
{
    kb_rsa_multiply(power->next, value_of(power), &power->ring, factor);
    reduce(power);
    if (!below_modulus(power))
        subtract_modulus(power);
}

static void lift_by_product(struct power *power)
{
    multiply(power, power->r_squared);
}

static void lift_by_division(struct power *power)
{
    const struct kb_modulus *n = &power->ring.modulus;
    for (size_t i = 0; i < n->count; i++)
        power->current[i] = 0;
    kb_rsa_remainder(power->current, n->limbs, n->count, power->next, power->ring.claim);
    for (size_t i = 0; i < n->count; i++)
        value_of(power)[i] = power->current[i];
}

/* Squares are taken in Montgomery's form. A product with the plain signature leaves that form, so
 * the last step needs no conversion, and e = 65537 enters it only once. */
static uint32_t exponentiate(struct power *power, uint32_t exponent, lifter *lift, uint32_t *work)
{
    size_t count = power->ring.modulus.count;
    const uint8_t *signature = power->ring.claim->signature;

    power->current = work + GUARD;
    power->next = power->current + 2 * count + KB_RSA_SLACK;
    for (size_t i = 0; i < GUARD; i++) {
        work[i] = power->current[2 * count + i] = 0;
        (power->next - GUARD)[i] = power->next[2 * count + i] = 0;
    }
    kb_limbs_load_be(value_of(power), signature, count);
    if (!below_modulus(power))
        return 0;

    uint32_t applied = 1;
    for (uint32_t bit = kb_rsa_top_bit(exponent); bit >>= 1;) {
        if (applied & 1)
            lift(power);
        kb_rsa_square(power->next, value_of(power), &power->ring);
        reduce(power);
        applied = kb_opaque(2 * applied);
        if (exponent & bit) {
            kb_limbs_load_be(power->current, signature, count);
            multiply(power, power->current);
            applied++;
        }
    }
    /* Reversing all bytes is its own inverse. */
    kb_limbs_load_be(work, (const uint8_t *)value_of(power), count);
    return applied;
}

uint32_t kb_rsa_open_fast(const struct kb_claim *claim, const struct kb_rsa_scheme *scheme,
                          uint32_t *work)
{
    size_t count = scheme->count;
    uint32_t *n = work + KB_RSA_WORK_PREPARED(count);
    if (!kb_rsa_load_modulus(n, claim, count))
        return 0;

    struct power power = {{{n, count, kb_mont_inverse(n[0])}, claim}, work, work, NULL};
    uint32_t applied = exponentiate(&power, scheme->exponent, lift_by_division, work);
    return kb_rsa_modulus_intact(n, claim, work + count) ? applied : 0;
}

uint32_t kb_rsa_open_prepared(const struct kb_claim *claim, const struct kb_rsa_scheme *scheme,
                              uint32_t *work)
{
    size_t count = scheme->count;
    const struct kb_rsa_prepared *key = (const void *)claim->key;
    if (claim->key_size != KB_RSA_PREPARED_SIZE(4 * count) || key->tag != KB_RSA_TAG ||
        key->inverse * key->limbs[0] != UINT32_MAX || !(key->limbs[count - 1] >> 31))
        return 0;

    struct power power = {
        {{key->limbs, count, key->inverse}, claim}, work, work, key->limbs + count};
    return exponentiate(&power, scheme->exponent, lift_by_product, work);
}
