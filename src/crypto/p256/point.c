#include "crypto/p256/point.h"

#include "crypto/inverse/inverse.h"

/* R modulo p, which is 2^256 - p. */
static const kb_p256_element one = {1, 0, 0, 0xffffffff, 0xffffffff, 0xffffffff, 0xfffffffe, 0};
static const kb_p256_element zero = {0};

void kb_p256_copy(kb_p256_element to, const kb_p256_element from)
{
    kb_p256_sub(to, from, zero);
}

bool kb_p256_on_curve(const struct kb_p256_affine *point)
{
    kb_p256_element left, right;

    kb_p256_sqr(right, point->x);
    for (int i = 0; i < 3; i++)
        kb_p256_sub(right, right, one);
    kb_p256_mul(right, right, point->x);
    kb_p256_add(right, right, kb_p256_constant(KB_CURVE_B));
    kb_p256_sqr(left, point->y);
    kb_p256_sub(left, left, right);
    return kb_p256_is_zero(left);
}

static bool decode_element(kb_p256_element element, const uint8_t *bytes)
{
    kb_limbs_load_be(element, bytes, KB_P256_LIMBS);
    if (!kb_limbs_below(element, kb_p256_constant(KB_CURVE_P), KB_P256_LIMBS))
        return false;
    kb_p256_mul(element, element, kb_p256_constant(KB_CURVE_RR));
    return true;
}

bool kb_p256_decode(struct kb_p256_affine *point, const uint8_t bytes[64])
{
    return decode_element(point->x, bytes) && decode_element(point->y, bytes + 32) &&
           kb_p256_on_curve(point);
}

void kb_p256_set(struct kb_p256_point *point, const kb_p256_element x, const kb_p256_element y)
{
    kb_p256_copy(point->x, x);
    kb_p256_copy(point->y, y);
    kb_p256_copy(point->z, one);
}

bool kb_p256_add_entry(struct kb_p256_point *point, const struct kb_p256_affine *table, int digit)
{
    const struct kb_p256_affine *entry = &table[(unsigned)(digit < 0 ? -digit : digit) / 2];
    const uint32_t *y = entry->y;
    bool finite = !kb_p256_is_zero(point->z);
    kb_p256_element negated;

    if (digit < 0) {
        kb_p256_sub(negated, zero, y);
        y = negated;
    }
    if (finite) {
        kb_p256_chord(point, entry->x, y);
        if (!kb_p256_is_zero(point->z) || !kb_p256_is_zero(point->x))
            return false;
    }
    kb_p256_set(point, entry->x, y);
    if (finite)
        kb_p256_double(point);
    return true;
}

void kb_p256_scale(struct kb_p256_affine *point, const kb_p256_element factor)
{
    kb_p256_element square;

    kb_p256_sqr(square, factor);
    kb_p256_mul(point->x, point->x, square);
    kb_p256_mul(point->y, point->y, square);
    kb_p256_mul(point->y, point->y, factor);
}

/* The inverse of the integer a R lacks two factors R. */
void kb_p256_invert(kb_p256_element result, const kb_p256_element a)
{
    kb_inverse(result, a, kb_p256_constant(KB_CURVE_P));
    kb_p256_mul(result, result, kb_p256_constant(KB_CURVE_RR));
    kb_p256_mul(result, result, kb_p256_constant(KB_CURVE_RR));
}
