/* What the variants share. Each decides whether [S]B - [k]A = R. */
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

/* scalar = scalar factor mod L. */
void kb_ed25519_scale(uint32_t scalar[KB_SCALAR_WORDS], const uint32_t factor[KB_SCALAR_WORDS]);

/* Finds an odd t and an r with t k = +-r modulo 8 L, and returns whether the sign is +. Both are in
 * (0, L), and nearly always about 128 bits long. k is in (0, L), and may be r. */
bool kb_ed25519_shorten(uint32_t r[KB_SCALAR_WORDS], uint32_t t[KB_SCALAR_WORDS],
                        const uint32_t k[KB_SCALAR_WORDS]);

/* False unless `encoding` is the canonical one of a point, with y not 0. */
KB_MUST_USE bool kb_edwards_decode(struct kb_edwards_point *point, const uint8_t *encoding,
                                   const struct kb_claim *claim);

/* The same for the claim's key, and false if its order is small. */
KB_MUST_USE bool kb_edwards_decode_key(struct kb_edwards_point *point,
                                       const struct kb_claim *claim);

/* Compares twice: a skipped instruction can put any known bytes in the place of `computed`, and a
 * forger can make R those bytes. */
static inline kb_verdict kb_ed25519_is_r(const kb_field computed, const struct kb_claim *claim)
{
    if (kb_same(computed, claim->signature, KB_FIELD_SIZE) != KB_ACCEPT)
        return KB_REFUSE;
    return kb_same(computed, claim->signature, KB_FIELD_SIZE);
}

void kb_edwards_set_neutral(struct kb_edwards_point *point);
void kb_edwards_to_fraction(struct kb_edwards_fraction *fraction,
                            const struct kb_edwards_point *point);

#endif
