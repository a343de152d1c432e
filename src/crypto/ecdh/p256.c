/* A Montgomery ladder over the complete addition law of Renes, Costello and Batina ("Complete
 * addition formulas for prime order elliptic curves", 2016), which has no special case to branch
 * on. The verifier's field may branch, so this file reduces by masks of its own. */
#include "base/bytes.h"
#include "base/memory.h"
#include "crypto/ecdh/ecdh.h"
#include "crypto/ecdh/secret_product.h"
#include "crypto/ecdsa/curves.h"

enum { LIMBS = 8, SIZE = 32, BITS = 256, UNCOMPRESSED = 0x04 };
enum { X, Y, Z, COORDINATES };

/* Below p, and in Montgomery form. A result may take the place of an operand. */
typedef uint32_t element[LIMBS];
typedef element projective[COORDINATES];

static const element one = {1}; /* not in Montgomery form */

static const uint32_t *constant(size_t row)
{
    return kb_curve_constant(&kb_p256_curve, row);
}

static void add_p_if(uint32_t bit, element value)
{
    uint32_t mask = kb_opaque(0 - bit);
    element addend;

    for (size_t i = 0; i < LIMBS; i++)
        addend[i] = constant(KB_CURVE_P)[i] & mask;
    kb_limbs_add(value, value, addend, LIMBS);
}

/* From top 2^256 + low, which is below 2p. */
static void reduce(element result, const element low, uint32_t top)
{
    add_p_if(kb_limbs_sub(result, low, constant(KB_CURVE_P), LIMBS) & ~top, result);
}

static void add(element sum, const element a, const element b)
{
    reduce(sum, sum, kb_limbs_add(sum, a, b, LIMBS));
}

static void subtract(element difference, const element a, const element b)
{
    add_p_if(kb_limbs_sub(difference, a, b, LIMBS), difference);
}

static void triple(element value)
{
    element twice;
    add(twice, value, value);
    add(value, value, twice);
}

/* p is -1 modulo 2^32, so adding p times the lowest limb clears that limb. */
static void multiply(element product, const element a, const element b)
{
    uint32_t wide[2 * LIMBS] = {0};
    uint32_t top = 0;

    for (size_t i = 0; i < LIMBS; i++) {
        uint64_t carry = (uint64_t)top + kb_secret_mul_add(wide + i, a, b[i], LIMBS);
        carry += kb_secret_mul_add(wide + i, constant(KB_CURVE_P), wide[i], LIMBS);
        wide[i + LIMBS] = (uint32_t)carry;
        top = (uint32_t)(carry >> 32);
    }
    reduce(product, wide + LIMBS, top);
}

/* `sum` may be p or q, and those may be the same. */
static void add_points(projective sum, projective p, projective q)
{
    projective like;  /* x1 x2, y1 y2, z1 z2 */
    projective mixed; /* at each coordinate, the other two: y1 z2 + y2 z1 ... */
    element u, v, w, t;

    for (size_t i = 0; i < COORDINATES; i++)
        multiply(like[i], p[i], q[i]);
    for (size_t i = X, j = Y, k = Z; i < COORDINATES; j = k, k = i++) {
        add(u, p[j], p[k]);
        add(v, q[j], q[k]);
        multiply(mixed[i], u, v);
        subtract(mixed[i], mixed[i], like[j]);
        subtract(mixed[i], mixed[i], like[k]);
    }

    multiply(u, constant(KB_CURVE_B), like[Z]); /* u = 3 (xz - b zz) */
    subtract(u, mixed[Y], u);
    triple(u);
    triple(like[Z]);
    multiply(v, constant(KB_CURVE_B), mixed[Y]); /* v = 3 (b xz - 3 zz - xx) */
    subtract(v, v, like[Z]);
    subtract(v, v, like[X]);
    triple(v);
    triple(like[X]);
    subtract(w, like[X], like[Z]); /* w = 3 (xx - zz) */
    subtract(like[Z], like[Y], u);
    add(like[Y], like[Y], u);

    multiply(sum[X], mixed[Z], like[Y]); /* xy (yy + u) - yz v */
    multiply(t, mixed[X], v);
    subtract(sum[X], sum[X], t);
    multiply(sum[Y], like[Y], like[Z]); /* (yy + u) (yy - u) + w v */
    multiply(t, w, v);
    add(sum[Y], sum[Y], t);
    multiply(sum[Z], mixed[X], like[Z]); /* yz (yy - u) + xy w */
    multiply(t, mixed[Z], w);
    add(sum[Z], sum[Z], t);
}

/* A point of another curve would give the scalar away, a few bits at a time. */
static bool load_point(projective point, const uint8_t *encoded)
{
    element left, right;

    if (encoded[0] != UNCOMPRESSED)
        return false;
    for (size_t i = X; i <= Y; i++) {
        kb_limbs_load_be(point[i], encoded + 1 + i * SIZE, LIMBS);
        if (!kb_limbs_below(point[i], constant(KB_CURVE_P), LIMBS))
            return false;
        multiply(point[i], point[i], constant(KB_CURVE_RR));
    }
    multiply(point[Z], one, constant(KB_CURVE_RR));

    multiply(left, point[Y], point[Y]); /* y^2 + 3x = x^3 + b */
    for (int i = 0; i < 3; i++)
        add(left, left, point[X]);
    multiply(right, point[X], point[X]);
    multiply(right, right, point[X]);
    add(right, right, constant(KB_CURVE_B));
    return kb_same(left, right, SIZE) == KB_ACCEPT;
}

/* x = x z^(p - 2), and z is used up. The exponent has the bits of p but for bit 1. */
static void divide(element x, element z, void (*keep_alive)(void))
{
    for (unsigned bit = 0; bit < BITS; bit++) {
        if (bit != 1 && constant(KB_CURVE_P)[bit / 32] >> bit % 32 & 1)
            multiply(x, x, z);
        multiply(z, z, z);
        if (keep_alive)
            keep_alive();
    }
}

static void exchange_if(uint32_t bit, projective a, projective b)
{
    for (size_t i = 0; i < COORDINATES; i++)
        kb_exchange_if(bit, a[i], b[i], LIMBS);
}

bool kb_p256_ecdh(uint8_t *shared, const uint8_t *scalar, const uint8_t *point,
                  void (*keep_alive)(void))
{
    projective low = {[Y] = {1}}; /* the point at infinity */
    projective high;

    if (!load_point(high, point))
        return false;
    for (unsigned i = 0; i < BITS; i++) {
        uint32_t bit = (uint32_t)scalar[i / 8] >> (7 - i % 8) & 1U;
        exchange_if(bit, low, high);
        add_points(high, high, low);
        if (keep_alive)
            keep_alive();
        add_points(low, low, low);
        exchange_if(bit, low, high);
        if (keep_alive)
            keep_alive();
    }

    bool is_infinite = kb_limbs_are_zero(low[Z], LIMBS);
    divide(low[X], low[Z], keep_alive);
    multiply(low[X], low[X], one);
    for (size_t i = 0; i < LIMBS; i++)
        kb_store_be32(shared + 4 * i, low[X][LIMBS - 1 - i]);
    kb_wipe(low, sizeof low);
    kb_wipe(high, sizeof high);
    return !is_infinite;
}
