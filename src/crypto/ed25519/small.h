/* The field arithmetic of the small variant, where flash counts and time may depend on values. */
#ifndef KB_CRYPTO_ED25519_SMALL_H
#define KB_CRYPTO_ED25519_SMALL_H

#include "crypto/field25519/field.h"

/* a b = product + 2^256 times the result, modulo p. The result is at most 38. `product` may be a or
 * b. */
uint32_t kb_ed25519_small_multiply(kb_field product, const kb_field a, const kb_field b);

#endif
