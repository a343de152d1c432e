/* What the variants share. Each computes [S]B - [k]A, encodes it, and compares that with R. */
#ifndef KB_CRYPTO_ED25519_INTERNAL_H
#define KB_CRYPTO_ED25519_INTERNAL_H

#include "crypto/ed25519/ed25519.h"
#include "crypto/ed25519/point.h"
#include "crypto/scalar/recode.h"

enum { KB_ED25519_SCALAR_BITS = 253 };

/* The order L of the base point B. */
extern const uint32_t kb_ed25519_order[KB_SCALAR_WORDS];

struct kb_ed25519_scalars {
    uint32_t s[KB_SCALAR_WORDS], k[KB_SCALAR_WORDS];
};

/* An addend whose denominator has not been divided out. */
struct kb_edwards_fraction {
    struct kb_edwards_addend addend;
    kb_field denominator;
};

/* Hashes R, `key` and the message, and returns the verdict of `challenged` on the result. */
kb_verdict kb_ed25519_challenge(const struct kb_claim *claim, const uint8_t *key,
                                const struct kb_hash *sha512, kb_verifier *challenged);

/* Reads S, and k = challenge mod L. False if a size is wrong or S is not below L. */
KB_MUST_USE bool kb_ed25519_read_scalars(struct kb_ed25519_scalars *scalars,
                                         const struct kb_claim *claim);

/* False if the key is not the canonical encoding of a point, or has small order. */
KB_MUST_USE bool kb_edwards_decode(struct kb_edwards_point *point, const struct kb_claim *claim);

/* Whether `encoding` is that of the point, which is lost. */
kb_verdict kb_edwards_matches(struct kb_edwards_point *point, const uint8_t *encoding);

void kb_edwards_set_neutral(struct kb_edwards_point *point);
void kb_edwards_to_fraction(struct kb_edwards_fraction *fraction,
                            const struct kb_edwards_point *point);

#endif
