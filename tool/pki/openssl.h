/* What the users of OpenSSL share. */
#ifndef TOOL_PKI_OPENSSL_H
#define TOOL_PKI_OPENSSL_H

#include <openssl/evp.h>

#include "io/buffer.h"

/* Fails with "OpenSSL could not ACTION" and OpenSSL's reason. */
_Noreturn void openssl_fail(const char *action);

static inline void openssl_require(bool succeeded, const char *action)
{
    if (!succeeded)
        openssl_fail(action);
}

/* Takes over what an i2d function allocated. */
struct bytes openssl_adopt(uint8_t *encoded, int size);

/* Frees the key, and returns it as PKCS#8. */
struct bytes openssl_private_info(EVP_PKEY *key);

/* Frees the key, and returns its signature on a digest. `options` may be NULL. */
struct bytes openssl_sign_digest(EVP_PKEY *key, const OSSL_PARAM *options, struct bytes digest);

#endif
