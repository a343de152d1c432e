/* The group law of -x^2 + y^2 = 1 + d x^2 y^2, by the formulas of Hisil, Wong, Carter and Dawson
 * ("Twisted Edwards curves revisited"). They are complete: no pair of points is a special case. */
#ifndef KB_CRYPTO_ED25519_POINT_H
#define KB_CRYPTO_ED25519_POINT_H

#include <stdbool.h>

#include "crypto/field25519/field.h"

/* x = e / g and y = h / f. This is where the formulas stand before their last multiplications, so
 * the next operation does only those that it needs. */
struct kb_edwards_point {
    kb_field e, f, g, h;
};

/* A point as it is added: (y + x) / 2, (y - x) / 2 and d x y. */
struct kb_edwards_addend {
    kb_field sum, difference, product;
};

/* A comb doubles so seldom that the code for squares would save it 2% for 600 bytes. A kernel may
 * ignore the choice. */
enum kb_edwards_squaring { KB_BY_SQUARING, KB_BY_MULTIPLYING };

void kb_edwards_double(struct kb_edwards_point *point, enum kb_edwards_squaring squaring);

/* Adds the addend or its negative. Its three elements are divided by `denominator`, unless NULL. */
void kb_edwards_add(struct kb_edwards_point *point, const struct kb_edwards_addend *addend,
                    bool negate, const uint32_t *denominator);

#endif
