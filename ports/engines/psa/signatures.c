#include <psa/crypto.h>

#include "base/memory.h"
#include "crypto/ecdsa/ecdsa.h"
#include "crypto/rsa/internal.h"
#include "engines/psa/engine.h"

enum { UNCOMPRESSED_POINT = 4, DER_INTEGER = 2, DER_SEQUENCE = 0x30, DER_TWO_BYTE_LENGTH = 0x82 };

/* A public key in the form that psa_import_key() takes, and the one algorithm it is for. */
struct engine_key {
    psa_key_type_t type;
    psa_algorithm_t algorithm;
    const uint8_t *bytes;
    size_t size;
};

/* The key is imported for this claim alone, so nothing outlasts the call. Each answer starts as a
 * failure, and the verdict comes from comparing both with success. */
static kb_verdict ask_engine(const struct kb_claim *claim, const struct engine_key *key)
{
    enum { IMPORTED, VERIFIED, ANSWERS };
    static const psa_status_t success[ANSWERS] = {PSA_SUCCESS, PSA_SUCCESS};
    psa_status_t answers[ANSWERS] = {PSA_ERROR_GENERIC_ERROR, PSA_ERROR_GENERIC_ERROR};
    psa_key_attributes_t attributes = psa_key_attributes_init();
    psa_key_id_t id = PSA_KEY_ID_NULL;

    psa_set_key_type(&attributes, key->type);
    psa_set_key_algorithm(&attributes, key->algorithm);
    psa_set_key_usage_flags(&attributes, PSA_KEY_USAGE_VERIFY_HASH);
    if (psa_crypto_init() == PSA_SUCCESS)
        answers[IMPORTED] = psa_import_key(&attributes, key->bytes, key->size, &id);
    if (answers[IMPORTED] == PSA_SUCCESS) {
        kb_keep_alive(claim);
        answers[VERIFIED] = psa_verify_hash(id, key->algorithm, claim->message, claim->message_size,
                                            claim->signature, claim->signature_size);
        kb_keep_alive(claim);
        psa_destroy_key(id);
    }
    return kb_same(answers, success, sizeof answers);
}

static kb_verdict verify_ecdsa(const struct kb_claim *claim, size_t width, psa_algorithm_t hash)
{
    uint8_t point[1 + 2 * KB_P384_WIDTH];
    if (claim->key_size != 2 * width || claim->signature_size != 2 * width ||
        claim->message_size != width)
        return KB_REFUSE;

    point[0] = UNCOMPRESSED_POINT;
    memcpy(point + 1, claim->key, claim->key_size);
    const struct engine_key key = {PSA_KEY_TYPE_ECC_PUBLIC_KEY(PSA_ECC_FAMILY_SECP_R1),
                                   PSA_ALG_ECDSA(hash), point, 1 + claim->key_size};
    return ask_engine(claim, &key);
}

static uint8_t *put_der_header(uint8_t *at, uint8_t tag, size_t length)
{
    *at++ = tag;
    *at++ = DER_TWO_BYTE_LENGTH;
    *at++ = (uint8_t)(length >> 8);
    *at++ = (uint8_t)length;
    return at;
}

/* The engine takes an RSAPublicKey: SEQUENCE { INTEGER 00 || n, INTEGER 65537 }. */
static kb_verdict verify_rsa(const struct kb_claim *claim, size_t size, psa_algorithm_t algorithm)
{
    static const uint8_t exponent[] = {DER_INTEGER, 3, 1, 0, 1};
    enum { HEADER_SIZE = 4 };
    union {
        uint32_t limbs[KB_RSA3072_SIZE / 4]; /* only to refuse the keys that keelboot's RSA does */
        uint8_t der[2 * HEADER_SIZE + 1 + KB_RSA3072_SIZE + sizeof exponent];
    } room;
    if (claim->signature_size != size || claim->message_size != KB_SHA256_SIZE ||
        !kb_rsa_load_modulus(room.limbs, claim, size / 4))
        return KB_REFUSE;

    size_t content_size = HEADER_SIZE + 1 + size + sizeof exponent;
    uint8_t *at = put_der_header(room.der, DER_SEQUENCE, content_size);
    at = put_der_header(at, DER_INTEGER, 1 + size);
    *at++ = 0;
    memcpy(at, claim->key, size);
    memcpy(at + size, exponent, sizeof exponent);
    const struct engine_key key = {PSA_KEY_TYPE_RSA_PUBLIC_KEY, algorithm, room.der,
                                   HEADER_SIZE + content_size};
    return ask_engine(claim, &key);
}

kb_verdict kb_p256_psa(const struct kb_claim *claim)
{
    return verify_ecdsa(claim, KB_P256_WIDTH, PSA_ALG_SHA_256);
}

kb_verdict kb_p384_psa(const struct kb_claim *claim)
{
    return verify_ecdsa(claim, KB_P384_WIDTH, PSA_ALG_SHA_384);
}

kb_verdict kb_rsa2048_psa(const struct kb_claim *claim)
{
    return verify_rsa(claim, KB_RSA2048_SIZE, PSA_ALG_RSA_PSS(PSA_ALG_SHA_256));
}

kb_verdict kb_rsa3072_psa(const struct kb_claim *claim)
{
    return verify_rsa(claim, KB_RSA3072_SIZE, PSA_ALG_RSA_PSS(PSA_ALG_SHA_256));
}

kb_verdict kb_rsa2048_pkcs1_psa(const struct kb_claim *claim)
{
    return verify_rsa(claim, KB_RSA2048_SIZE, PSA_ALG_RSA_PKCS1V15_SIGN(PSA_ALG_SHA_256));
}

kb_verdict kb_rsa3072_pkcs1_psa(const struct kb_claim *claim)
{
    return verify_rsa(claim, KB_RSA3072_SIZE, PSA_ALG_RSA_PKCS1V15_SIGN(PSA_ALG_SHA_256));
}
