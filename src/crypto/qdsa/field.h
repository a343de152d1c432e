/* Arithmetic modulo p = 2^127 - 1.
 *
 * An element is reduced if it is at most p, which also stands for zero. Every result is reduced,
 * except that of kb_f127_reflect(), and every operand must be, except a factor of a product. */
#ifndef KB_QDSA_FIELD_H
#define KB_QDSA_FIELD_H

#include <stdbool.h>
#include <stdint.h>

enum { KB_F127_WORDS = 4, KB_F127_TOP_MASK = 0x7fffffff };

struct kb_f127 {
    uint32_t words[KB_F127_WORDS]; /* the least significant first */
};

/* x[i] = x[i] y[i] weights[i], for as many elements as there are weights before a zero. There is
 * at least one. `y` may be `x`. */
typedef void kb_f127_product(struct kb_f127 *x, const struct kb_f127 *y, const uint16_t *weights);

/* For public values: these use the long multiply, whose time varies on a Cortex-M3. */
kb_f127_product kb_f127_multiply;
void kb_f127_square(struct kb_f127 *x, const uint16_t *weights);
void kb_f127_times(struct kb_f127 *x, const struct kb_f127 *y);
void kb_f127_scale(struct kb_f127 *x, int32_t factor);
void kb_f127_square_times(struct kb_f127 *x, unsigned count);
void kb_f127_invert(struct kb_f127 *x); /* zero stays zero */

/* The rest runs in constant time on every core. */
kb_f127_product kb_f127_multiply_secret;

/* In each of `count` groups of four elements, takes half the group's sum from every element. */
void kb_f127_reflect(struct kb_f127 *x, unsigned count);

void kb_f127_set(struct kb_f127 *x, int32_t value);
void kb_f127_add(struct kb_f127 *x, const struct kb_f127 *y);
void kb_f127_negate(struct kb_f127 *x);

/* Turns p into 0, so that equal elements have equal bytes. Returns whether x is zero. */
bool kb_f127_settle(struct kb_f127 *x);

/* The weights for `count` plain products, up to four. */
extern const uint16_t kb_f127_ones[5];
#define KB_F127_PLAIN(count) (kb_f127_ones + 4 - (count))

/* For the portable kernels: adds `excess`, below 2^31, to the low 127 bits of x, and reduces. */
static inline void kb_f127_fold(struct kb_f127 *x, uint32_t excess)
{
    x->words[3] &= KB_F127_TOP_MASK;
    for (unsigned i = 0; i < KB_F127_WORDS; i++) {
        uint64_t sum = (uint64_t)x->words[i] + excess;
        x->words[i] = (uint32_t)sum;
        excess = (uint32_t)(sum >> 32);
    }
    /* If that reached bit 127, what lies below is less than the excess, so nothing carries. */
    x->words[0] += x->words[3] >> 31;
    x->words[3] &= KB_F127_TOP_MASK;
}

#endif
