/* What every variant shares: mostly arithmetic modulo the order n. With e the digest, a signature
 * is valid if (e / s) G + (r / s) Q is a point whose x is r modulo n. */
#ifndef KB_CRYPTO_ECDSA_SCALARS_H
#define KB_CRYPTO_ECDSA_SCALARS_H

#include "crypto/ecdsa/curves.h"
#include "keelboot/crypto.h"

enum { KB_ECDSA_G, KB_ECDSA_Q, KB_ECDSA_TERMS };

/* The factors of G and of Q. */
struct kb_ecdsa_scalars {
    uint32_t of[KB_ECDSA_TERMS][KB_CURVE_LIMBS_MAX];
};

/* Loads s. Returns false unless digest and signature have sizes that fit, and 0 < r, s < n. */
KB_MUST_USE bool kb_ecdsa_load_s(uint32_t *s, const struct kb_claim *claim,
                                 const struct kb_modulus *order);

/* Computes e / s and r / s. `reciprocal` is R / s. */
void kb_ecdsa_divide(struct kb_ecdsa_scalars *scalars, const uint32_t *reciprocal,
                     const struct kb_claim *claim, const struct kb_modulus *order);

/* Whether the scalars are still as e to r. Signatures could be forged if a glitch had fixed either
 * one, so verifiers ask this after they have used them. The scalars are destroyed. */
KB_MUST_USE bool kb_ecdsa_confirm(struct kb_ecdsa_scalars *scalars, const struct kb_claim *claim,
                                  const struct kb_modulus *order);

/* A whole verification. It counts in `starts` each time the sum begins anew from a single point. */
typedef kb_verdict kb_ecdsa_attempt(const struct kb_claim *claim, unsigned *starts);

/* A sum that begins anew forgets its past. A glitch can cause that, and a forger can then foresee
 * the result. But so can a valid signature made for the purpose, so it is checked once more. */
static inline kb_verdict kb_ecdsa_verify(kb_ecdsa_attempt *attempt, const struct kb_claim *claim)
{
    for (bool again = false;; again = true) {
        unsigned starts = 0;
        kb_verdict verdict = attempt(claim, &starts);
        if (starts <= 1 || again)
            return verdict;
    }
}

/* Takes x from r to r + n, the other coordinate that is r modulo n. Returns false if that is not
 * below p. */
static inline bool kb_ecdsa_next_x(uint32_t *x, const struct kb_curve *curve)
{
    return !kb_limbs_add(x, x, curve->order.limbs, curve->order.count) &&
           kb_limbs_below(x, curve->field.limbs, curve->field.count);
}

#endif
