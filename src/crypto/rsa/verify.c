#include "crypto/rsa/internal.h"

/* Anyone can make a valid block, so a glitch that cut the exponentiation short would let the block
 * itself pass as a signature. The count of its steps is therefore part of the verdict. */
kb_verdict kb_rsa_verify(const struct kb_claim *claim, const struct kb_rsa_scheme *scheme,
                         uint32_t *work)
{
    if (claim->message_size != KB_SHA256_SIZE || claim->signature_size != 4 * scheme->count)
        return KB_REFUSE;
    uint32_t missing = scheme->open(claim, scheme, work) ^ scheme->exponent;
    if (kb_opaque(missing))
        return KB_REFUSE;
    return scheme->padding((uint8_t *)work, claim->message, scheme) + missing;
}

#define VERIFIER(name, size, opener, work_limbs, ...)                                              \
    kb_verdict name(const struct kb_claim *claim)                                                  \
    {                                                                                              \
        static const struct kb_rsa_scheme scheme = {                                               \
            .open = (opener), .count = (size) / 4, .exponent = 65537, __VA_ARGS__};                \
        uint32_t work[work_limbs((size) / 4)];                                                     \
        return kb_rsa_verify(claim, &scheme, work);                                                \
    }

#define SMALL(name, size, ...)                                                                     \
    VERIFIER(name, size, kb_rsa_open_small, KB_RSA_WORK_SMALL, __VA_ARGS__)
#define FAST(name, size, ...) VERIFIER(name, size, kb_rsa_open_fast, KB_RSA_WORK_FAST, __VA_ARGS__)
#define PREPARED(name, size, ...)                                                                  \
    VERIFIER(name, size, kb_rsa_open_prepared, KB_RSA_WORK_PREPARED, __VA_ARGS__)

#define PSS(sha256) .padding = kb_rsa_pss, .hash = (sha256), .salt_size = KB_SHA256_SIZE
#define PKCS1       .padding = kb_rsa_pkcs1

SMALL(kb_rsa2048_small, KB_RSA2048_SIZE, PSS(kb_sha256_short_small))
SMALL(kb_rsa3072_small, KB_RSA3072_SIZE, PSS(kb_sha256_short_small))
SMALL(kb_rsa2048_pkcs1_small, KB_RSA2048_SIZE, PKCS1)
SMALL(kb_rsa3072_pkcs1_small, KB_RSA3072_SIZE, PKCS1)

FAST(kb_rsa2048_fast, KB_RSA2048_SIZE, PSS(kb_sha256_short_fast))
FAST(kb_rsa3072_fast, KB_RSA3072_SIZE, PSS(kb_sha256_short_fast))
FAST(kb_rsa2048_pkcs1_fast, KB_RSA2048_SIZE, PKCS1)
FAST(kb_rsa3072_pkcs1_fast, KB_RSA3072_SIZE, PKCS1)

PREPARED(kb_rsa2048_prepared, KB_RSA2048_SIZE, PSS(kb_sha256_short_compact))
PREPARED(kb_rsa3072_prepared, KB_RSA3072_SIZE, PSS(kb_sha256_short_compact))
PREPARED(kb_rsa2048_pkcs1_prepared, KB_RSA2048_SIZE, PKCS1)
PREPARED(kb_rsa3072_pkcs1_prepared, KB_RSA3072_SIZE, PKCS1)
