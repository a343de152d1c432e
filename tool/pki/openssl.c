#include "pki/openssl.h"

#include <openssl/err.h>
#include <openssl/x509.h>

void openssl_fail(const char *action)
{
    const char *reason = ERR_reason_error_string(ERR_peek_last_error());
    fail("OpenSSL could not %s: %s", action, reason ? reason : "it gave no reason");
}

struct bytes openssl_adopt(uint8_t *encoded, int size)
{
    openssl_require(size > 0, "encode a key");
    struct bytes copy = bytes_copy(encoded, (size_t)size);
    OPENSSL_clear_free(encoded, copy.size);
    return copy;
}

struct bytes openssl_private_info(EVP_PKEY *key)
{
    PKCS8_PRIV_KEY_INFO *info = key ? EVP_PKEY2PKCS8(key) : NULL;
    EVP_PKEY_free(key);
    openssl_require(info, "make a key");
    uint8_t *encoded = NULL;
    int size = i2d_PKCS8_PRIV_KEY_INFO(info, &encoded);
    PKCS8_PRIV_KEY_INFO_free(info);
    return openssl_adopt(encoded, size);
}

struct bytes openssl_sign_digest(EVP_PKEY *key, const OSSL_PARAM *options, struct bytes digest)
{
    openssl_require(key, "read the private key");
    size_t size = (size_t)EVP_PKEY_get_size(key);
    uint8_t *signature = allocate(size);
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new(key, NULL);
    bool done = context && EVP_PKEY_sign_init_ex(context, options) > 0 &&
                EVP_PKEY_sign(context, signature, &size, digest.data, digest.size) > 0;
    EVP_PKEY_CTX_free(context);
    EVP_PKEY_free(key);
    openssl_require(done, "sign");
    return (struct bytes){signature, size};
}
