/* Points of P-256, with coordinates in Montgomery form. Time depends on the points. */
#ifndef KB_CRYPTO_P256_POINT_H
#define KB_CRYPTO_P256_POINT_H

#include "crypto/p256/field.h"

struct kb_p256_affine {
    kb_p256_element x, y;
};

/* (x / z^2, y / z^3), or the point at infinity if z = 0. */
struct kb_p256_point {
    kb_p256_element x, y, z;
};

/* Returns false unless x || y, big-endian, are below p and on the curve. */
bool kb_p256_decode(struct kb_p256_affine *point, const uint8_t bytes[64]);
bool kb_p256_on_curve(const struct kb_p256_affine *point);

void kb_p256_copy(kb_p256_element to, const kb_p256_element from);
void kb_p256_set(struct kb_p256_point *point, const kb_p256_element x, const kb_p256_element y);

/* Right for every point. */
void kb_p256_double(struct kb_p256_point *point);

/* Adds (x, y) to a finite point, on any curve y^2 = x^3 + ax + b. Gives z = 0 if the point was
 * (x, -y), which is right, and x = z = 0 if it was (x, y), which is not. */
void kb_p256_chord(struct kb_p256_point *point, const kb_p256_element x, const kb_p256_element y);

/* Adds table[|digit| / 2], negated if the digit is negative. Right for every point. Returns whether
 * the sum began anew from the entry: it was at infinity, or equal to the entry. */
bool kb_p256_add_entry(struct kb_p256_point *point, const struct kb_p256_affine *table, int digit);

/* x *= factor^2 and y *= factor^3. */
void kb_p256_scale(struct kb_p256_affine *point, const kb_p256_element factor);

/* result = 1 / a. */
void kb_p256_invert(kb_p256_element result, const kb_p256_element a);

/* The first limb nearly always decides. */
static inline __attribute__((always_inline)) bool kb_p256_is_zero(const kb_p256_element a)
{
    return a[0] == 0 && kb_limbs_are_zero(a, KB_P256_LIMBS);
}

#endif
