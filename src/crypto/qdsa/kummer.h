/* The Gaudry-Schost Kummer surface.
 *
 * A point is four coordinates up to a common factor, and is kept with the first one negated. That
 * makes the ladder's constants positive, and turns the Hadamard transform into kb_f127_reflect(),
 * up to a factor of 2. */
#ifndef KB_QDSA_KUMMER_H
#define KB_QDSA_KUMMER_H

#include "crypto/qdsa/field.h"
#include "crypto/qdsa/qdsa.h"
#include "crypto/qdsa/scalar.h"

struct kb_kummer_point {
    struct kb_f127 x[4];
};

/* (x0/x1, x0/x2, x0/x3) of a point with no zero coordinate. */
struct kb_kummer_wrapped {
    struct kb_f127 w[3];
};

extern const struct kb_kummer_wrapped kb_kummer_base;

/* The curve's constants epsilon and epsilon-hat, as weights. */
extern const uint16_t kb_kummer_eps[5], kb_kummer_eps_hat[5];

/* encoding.c: decoding is for public values. It refuses nodes and every non-canonical string. */

KB_MUST_USE bool kb_kummer_decode(struct kb_kummer_point *point, const uint8_t bytes[32]);

/* Also refuses a point with a zero coordinate. */
KB_MUST_USE bool kb_kummer_decode_wrapped(struct kb_kummer_wrapped *wrapped,
                                          const uint8_t bytes[32], struct kb_kummer_point room[2]);

/* In constant time. Returns false, with meaningless bytes, for a point that has no encoding with
 * t = 1, such as the neutral point. */
KB_MUST_USE bool kb_kummer_encode_secret(uint8_t bytes[32], const struct kb_kummer_point *point);

/* out_i = the sum of u_j v_(i xor j). */
void kb_kummer_convolve(struct kb_kummer_point *out, const struct kb_kummer_point *u,
                        const struct kb_kummer_point *v, kb_f127_product *multiply);

/* The same in place, with constants for v. */
void kb_kummer_mix(struct kb_kummer_point *point, const int16_t constants[4],
                   kb_f127_product *multiply);

/* ladder.c */

/* (w1 w2 w3, w2 w3, w1 w3, w1 w2), for public values. */
void kb_kummer_unwrap(struct kb_kummer_point *point, const struct kb_f127 w[3]);

/* out = [n]base. Writes the bits that it acted on to `used`, so that a caller can tell if it was
 * cut short. */
void kb_kummer_ladder(struct kb_kummer_point *out, const struct kb_kummer_wrapped *base,
                      const struct kb_qdsa_scalar *n, struct kb_qdsa_scalar *used,
                      const struct kb_claim *claim);

/* pair = ([n]base, [n + 1]base), in constant time for a public base. */
void kb_kummer_ladder_secret(struct kb_kummer_point pair[2], const struct kb_kummer_wrapped *base,
                             const struct kb_qdsa_scalar *n);

/* check.c: six equations hold if points[2] is the sum or difference of points[0] and points[1]. */

enum { KB_KUMMER_EQUATIONS = 6 };

struct kb_kummer_check {
    struct kb_kummer_point points[3];
    struct kb_kummer_point diagonal;
};

/* Transforms the points, and fills in the rest. */
void kb_kummer_check_start(struct kb_kummer_check *check);

/* Works out both sides of each equation. Returns false if one is zero. */
KB_MUST_USE bool kb_kummer_check_sides(struct kb_f127 left[KB_KUMMER_EQUATIONS],
                                       struct kb_f127 right[KB_KUMMER_EQUATIONS],
                                       const struct kb_kummer_check *check);

#endif
