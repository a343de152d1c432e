/* Arithmetic modulo p = 2^255 - 19.
 *
 * An element is any number below 2^256, in eight words with the least significant first. A result
 * may take the place of an operand. No branch and no address depends on an element's value. */
#ifndef KB_CRYPTO_FIELD25519_H
#define KB_CRYPTO_FIELD25519_H

#include <stdbool.h>
#include <stdint.h>

enum { KB_FIELD_WORDS = 8, KB_FIELD_SIZE = 32 };

typedef uint32_t kb_field[KB_FIELD_WORDS];

extern const kb_field kb_field_prime;

void kb_field_add(kb_field sum, const kb_field a, const kb_field b);
void kb_field_subtract(kb_field difference, const kb_field a, const kb_field b);

/* The results of these two are below 2^255 + 2^230. */
void kb_field_multiply(kb_field product, const kb_field a, const kb_field b);

/* Squares `times` times in a row, once at least. */
void kb_field_square(kb_field power, const kb_field a, unsigned times);

/* Ends the portable multiplication: from 512 bits to an element, with the same bound. */
void kb_field_fold(kb_field folded, const uint32_t wide[2 * KB_FIELD_WORDS]);

/* Brings an element below p. */
void kb_field_canonicalize(kb_field a);

/* Also brings the element below p. */
bool kb_field_is_zero(kb_field a);

#endif
