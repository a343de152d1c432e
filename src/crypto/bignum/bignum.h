/* Unsigned integers as arrays of 32-bit limbs, least significant first. `count` is in limbs and is
 * never zero. Time may depend on the values unless a comment says otherwise. */
#ifndef KB_CRYPTO_BIGNUM_H
#define KB_CRYPTO_BIGNUM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The product overlaps neither factor. The kernels have no branch that depends on a value, but the
 * Cortex-M3's long multiply finishes early on small ones. */
void kb_mul256(uint32_t product[16], const uint32_t a[8], const uint32_t b[8]);
void kb_sqr256(uint32_t product[16], const uint32_t a[8]);

/* These return the carry or the borrow, 0 or 1. The result may be a or b. */
uint32_t kb_limbs_add(uint32_t *sum, const uint32_t *a, const uint32_t *b, size_t count);
uint32_t kb_limbs_sub(uint32_t *difference, const uint32_t *a, const uint32_t *b, size_t count);

/* sum += a * factor. Returns the limb that is carried out. */
uint32_t kb_limbs_mul_add(uint32_t *sum, const uint32_t *a, uint32_t factor, size_t count);

/* Whether a < b. */
bool kb_limbs_below(const uint32_t *a, const uint32_t *b, size_t count);
bool kb_limbs_are_zero(const uint32_t *a, size_t count);

/* From 4 * count big-endian bytes of any alignment. */
void kb_limbs_load_be(uint32_t *limbs, const uint8_t *bytes, size_t count);

/* An odd modulus n. Montgomery's radix R is 2^(32 * count). */
struct kb_modulus {
    const uint32_t *limbs;
    size_t count;
    uint32_t inverse; /* -1/n mod 2^32 */
};

/* -1/odd mod 2^32. */
uint32_t kb_mont_inverse(uint32_t odd);

/* result = a * b / R mod n, below n. One factor must be below n. The result may be a or b.
 * `scratch` has 2 * count limbs. */
void kb_mont_mul_in(uint32_t *result, const uint32_t *a, const uint32_t *b,
                    const struct kb_modulus *modulus, uint32_t *scratch);

/* The same with scratch of its own, for a modulus of at most KB_CURVE_LIMBS_MAX limbs. */
enum { KB_CURVE_LIMBS_MAX = 12 };
void kb_mont_mul(uint32_t *result, const uint32_t *a, const uint32_t *b,
                 const struct kb_modulus *modulus);

#endif
