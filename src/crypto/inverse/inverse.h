/* Inversion of public 256-bit numbers. Time depends on the number. */
#ifndef KB_CRYPTO_INVERSE_H
#define KB_CRYPTO_INVERSE_H

#include <stdint.h>

/* out = 1 / value, below `modulus`, which is an odd prime. `value` may be any eight words, the
 * least significant first; a multiple of the modulus gives 0. `out` may be `value`. */
void kb_inverse(uint32_t out[8], const uint32_t value[8], const uint32_t modulus[8]);

#endif
