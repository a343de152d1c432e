/* Integers modulo the base point's order N, a prime of 250 bits. All in constant time. */
#ifndef KB_QDSA_SCALAR_H
#define KB_QDSA_SCALAR_H

#include <stddef.h>
#include <stdint.h>

enum { KB_QDSA_SCALAR_BITS = 250, KB_QDSA_SCALAR_SIZE = 32, KB_QDSA_SCALAR_DIGITS = 16 };

/* In memory, also the scalar's little-endian encoding. */
struct kb_qdsa_scalar {
    uint16_t digits[KB_QDSA_SCALAR_DIGITS];
};

extern const struct kb_qdsa_scalar kb_qdsa_order;

static inline unsigned kb_qdsa_scalar_bit(const struct kb_qdsa_scalar *scalar, unsigned bit)
{
    return scalar->digits[bit / 16] >> bit % 16 & 1;
}

/* Reduces a little-endian integer of at least 32 bytes. */
void kb_qdsa_scalar_reduce(struct kb_qdsa_scalar *out, const uint8_t *bytes, size_t size);

/* h = Hash(commitment || key || message) modulo N, each of 32 bytes. */
void kb_qdsa_challenge(struct kb_qdsa_scalar *h, const uint8_t *commitment, const uint8_t *key,
                       const uint8_t *message);

/* s = r - h d */
void kb_qdsa_response(struct kb_qdsa_scalar *s, const struct kb_qdsa_scalar *r,
                      const struct kb_qdsa_scalar *h, const struct kb_qdsa_scalar *d);

#endif
