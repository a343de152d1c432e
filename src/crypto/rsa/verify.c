#include "base/landing.h"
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
    kb_clear_free_stack();
    return scheme->padding((uint8_t *)work, claim->message, scheme) + missing;
}

/* The signature lies there as it is. Each is large enough for every variant. */
KB_OFF_STACK uint32_t work_2048[KB_RSA_WORK_FAST(KB_RSA2048_SIZE / 4)];
KB_OFF_STACK uint32_t work_3072[KB_RSA_WORK_FAST(KB_RSA3072_SIZE / 4)];

#define VERIFIER(name, bits, opener, ...)                                                          \
    kb_verdict name(const struct kb_claim *claim)                                                  \
    {                                                                                              \
        static const struct kb_rsa_scheme scheme = {                                               \
            .open = (opener), .count = (bits) / 32, .exponent = 65537, __VA_ARGS__};               \
        return kb_rsa_verify(claim, &scheme, work_##bits);                                         \
    }

#define SMALL(name, bits, ...)    VERIFIER(name, bits, kb_rsa_open_small, __VA_ARGS__)
#define FAST(name, bits, ...)     VERIFIER(name, bits, kb_rsa_open_fast, __VA_ARGS__)
#define PREPARED(name, bits, ...) VERIFIER(name, bits, kb_rsa_open_prepared, __VA_ARGS__)

#define PSS(sha256) .padding = kb_rsa_pss, .hash = (sha256), .salt_size = KB_SHA256_SIZE
#define PKCS1       .padding = kb_rsa_pkcs1

SMALL(kb_rsa2048_small, 2048, PSS(kb_sha256_short_small))
SMALL(kb_rsa3072_small, 3072, PSS(kb_sha256_short_small))
SMALL(kb_rsa2048_pkcs1_small, 2048, PKCS1)
SMALL(kb_rsa3072_pkcs1_small, 3072, PKCS1)

FAST(kb_rsa2048_fast, 2048, PSS(kb_sha256_short_fast))
FAST(kb_rsa3072_fast, 3072, PSS(kb_sha256_short_fast))
FAST(kb_rsa2048_pkcs1_fast, 2048, PKCS1)
FAST(kb_rsa3072_pkcs1_fast, 3072, PKCS1)

PREPARED(kb_rsa2048_prepared, 2048, PSS(kb_sha256_short_compact))
PREPARED(kb_rsa3072_prepared, 3072, PSS(kb_sha256_short_compact))
PREPARED(kb_rsa2048_pkcs1_prepared, 2048, PKCS1)
PREPARED(kb_rsa3072_pkcs1_prepared, 3072, PKCS1)
