/* The first and the last step of a verification, between which a variant sums the multiples. */
#ifndef KB_CRYPTO_P256_VERIFY_H
#define KB_CRYPTO_P256_VERIFY_H

#include "crypto/ecdsa/scalars.h"
#include "crypto/p256/point.h"

/* Returns false if the digest or the signature is malformed. */
KB_MUST_USE bool kb_p256_scalars(struct kb_ecdsa_scalars *scalars, const struct kb_claim *claim);

/* KB_ACCEPT if the scalars belong to the claim, and the x of their sum is r modulo n. */
KB_MUST_USE kb_verdict kb_p256_conclude(const struct kb_p256_point *sum,
                                        struct kb_ecdsa_scalars *scalars,
                                        const struct kb_claim *claim);

#endif
