/* Points from and to their other forms. An encoding is y, with the low bit of x in bit 255. */
#include "base/bytes.h"
#include "crypto/bignum/bignum.h"
#include "crypto/ed25519/internal.h"

enum { TOP = KB_FIELD_WORDS - 1 };

static const kb_field curve_d = {
#include "crypto/ed25519/d.inc"
};

static const kb_field root_of_minus_one = {
#include "crypto/ed25519/root_of_minus_one.inc"
};

void kb_edwards_set_neutral(struct kb_edwards_point *point)
{
    for (unsigned i = 0; i < KB_FIELD_WORDS; i++) {
        point->e[i] = 0;
        point->f[i] = point->g[i] = point->h[i] = i == 0;
    }
}

/* power = a^((p - 5) / 8). The exponent is 250 ones and then 01; the run of ones grows by doubling
 * its length, and by adding one, as the bits of 250 say. */
static void raise_for_root(kb_field power, const kb_field a, const struct kb_claim *claim)
{
    enum { ONES = 250 };
    const uint32_t *run = a;
    kb_field shifted;

    for (unsigned bit = 7; bit--; run = power) {
        const uint32_t *from = run;
        for (unsigned left = ONES >> (bit + 1); left; from = shifted) {
            unsigned times = left < 64 ? left : 64;
            kb_field_square(shifted, from, times);
            kb_keep_alive(claim);
            left -= times;
        }
        kb_field_multiply(power, shifted, run);
        if (ONES >> bit & 1) {
            kb_field_square(power, power, 1);
            kb_field_multiply(power, power, a);
        }
    }
    kb_field_square(power, power, 2);
    kb_field_multiply(power, power, a);
}

/* Solves v x^2 = u for the x with the given low bit. If there is one, it is u (u v)^((p - 5) / 8)
 * times a power of sqrt(-1). */
static bool solve(kb_field x, const kb_field u, const kb_field v, uint32_t low_bit,
                  const struct kb_claim *claim)
{
    kb_field check;

    kb_field_multiply(check, u, v);
    raise_for_root(x, check, claim);
    kb_field_multiply(x, x, u);
    for (unsigned turn = 0; turn < 4; turn++) {
        kb_field_canonicalize(x);
        if ((x[0] & 1) == low_bit) {
            kb_field_square(check, x, 1);
            kb_field_multiply(check, check, v);
            kb_field_subtract(check, check, u);
            if (kb_field_is_zero(check))
                return true;
        }
        kb_field_multiply(x, x, root_of_minus_one);
    }
    return false;
}

bool kb_edwards_decode(struct kb_edwards_point *point, const uint8_t *encoding,
                       const struct kb_claim *claim)
{
    uint32_t *x = point->e, *y = point->h;
    const uint32_t *one = point->f;
    kb_field u, v;

    kb_edwards_set_neutral(point);
    for (unsigned i = 0; i < KB_FIELD_WORDS; i++)
        y[i] = kb_load_le32(encoding + 4 * i);
    const uint32_t low_bit = y[TOP] >> 31;
    y[TOP] &= INT32_MAX;
    if (!kb_limbs_below(y, kb_field_prime, KB_FIELD_WORDS))
        return false;

    kb_field_square(v, y, 1);
    kb_field_subtract(u, v, one);
    kb_field_multiply(v, v, curve_d);
    kb_field_add(v, v, one);
    return !kb_field_is_zero(y) && solve(x, u, v, low_bit, claim);
}

/* The order is 1 or 2 where x = 0, and 8 where x^2 + y^2 = 0. Order 4 has y = 0. */
bool kb_edwards_decode_key(struct kb_edwards_point *point, const struct kb_claim *claim)
{
    const uint32_t *x = point->e, *y = point->h;
    kb_field product, y_squared;

    if (!kb_edwards_decode(point, claim->key, claim))
        return false;
    kb_field_square(product, x, 1);
    kb_field_square(y_squared, y, 1);
    kb_field_add(product, product, y_squared);
    kb_field_multiply(product, product, x);
    return !kb_field_is_zero(product);
}

/* With X = e f, Y = g h, Z = f g and T = e h: Y + X, Y - X and 2 d T, over 2 Z. */
void kb_edwards_to_fraction(struct kb_edwards_fraction *fraction,
                            const struct kb_edwards_point *point)
{
    struct kb_edwards_addend *addend = &fraction->addend;
    uint32_t *x = addend->product, *y = fraction->denominator;

    kb_field_multiply(x, point->e, point->f);
    kb_field_multiply(y, point->g, point->h);
    kb_field_add(addend->sum, y, x);
    kb_field_subtract(addend->difference, y, x);

    kb_field_multiply(addend->product, point->e, point->h);
    kb_field_multiply(addend->product, addend->product, curve_d);
    kb_field_add(addend->product, addend->product, addend->product);
    kb_field_multiply(fraction->denominator, point->f, point->g);
    kb_field_add(fraction->denominator, fraction->denominator, fraction->denominator);
}
