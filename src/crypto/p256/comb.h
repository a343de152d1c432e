/* The prepared key: a signed comb whose tooth t stands for 2^(37 t) Q. */
#ifndef KB_CRYPTO_P256_COMB_H
#define KB_CRYPTO_P256_COMB_H

#include "crypto/p256/p256.h"
#include "crypto/p256/point.h"

#define KB_P256_PREPARED_TAG KB_PREPARED_TAG('p', 1)

enum { KB_P256_TEETH = 7, KB_P256_SPACING = 37, KB_P256_COMB_ENTRIES = 1 << (KB_P256_TEETH - 1) };

struct kb_p256_prepared_key {
    uint32_t tag;
    struct kb_p256_affine comb[KB_P256_COMB_ENTRIES]; /* in the order of kb_comb_digit() */
};

_Static_assert(sizeof(struct kb_p256_prepared_key) == KB_P256_PREPARED_SIZE, "the stored format");

#endif
