/* The tables of a signed comb, for the base point and for a prepared key alike.
 *
 * A scalar's 253 signs stand in 11 rows of 23. Tooth t stands for 2^(23 t) P. One table covers the
 * low 6 teeth and another the high 5, so a column costs two additions. */
#ifndef KB_CRYPTO_ED25519_COMB_H
#define KB_CRYPTO_ED25519_COMB_H

#include "crypto/ed25519/internal.h"

enum { KB_ED25519_COLUMNS = 23, KB_ED25519_LOW_TEETH = 6, KB_ED25519_HIGH_TEETH = 5 };

#define KB_ED25519_PREPARED_TAG KB_PREPARED_TAG('e', 1)

struct kb_ed25519_comb {
    struct kb_edwards_addend low[1 << (KB_ED25519_LOW_TEETH - 1)];
    struct kb_edwards_addend high[1 << (KB_ED25519_HIGH_TEETH - 1)];
    struct kb_edwards_addend point; /* P itself, to make up for an even scalar */
};

struct kb_ed25519_prepared_key {
    uint32_t tag;
    uint8_t raw[KB_ED25519_KEY_SIZE];
    struct kb_ed25519_comb comb;
    uint32_t closing_tag; /* shows that the key was programmed to its end */
};

_Static_assert((KB_ED25519_LOW_TEETH + KB_ED25519_HIGH_TEETH) * KB_ED25519_COLUMNS ==
                   KB_ED25519_SCALAR_BITS,
               "the comb must cover a scalar");
_Static_assert(sizeof(struct kb_ed25519_prepared_key) == KB_ED25519_PREPARED_SIZE, "wrong size");
_Static_assert(offsetof(struct kb_ed25519_prepared_key, raw) == KB_ED25519_PREPARED_KEY_OFFSET,
               "wrong offset");

#endif
