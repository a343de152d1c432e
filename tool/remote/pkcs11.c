/* Ed25519, ECDSA and RSA keys in a PKCS#11 token. */
#include <string.h>

#include "pki/der.h"
#include "remote/holder.h"
#include "remote/token.h"

enum { SIGNATURE_MAX = 512, ED25519_KEY_SIZE = 32, SHA256_SIZE = 32 };

/* The standard wraps a point in an OCTET STRING; some tokens leave it bare. */
static struct bytes read_point(const struct token *token, CK_OBJECT_HANDLE object)
{
    struct bytes given = token_attribute(token, object, CKA_EC_POINT);
    struct bytes rest = given, point;
    bool is_bare = given.size == ED25519_KEY_SIZE || given.size == 65 || given.size == 97;
    return !is_bare && der_take(&rest, DER_OCTET_STRING, &point) ? point : given;
}

static struct bytes read_rsa_key(const struct token *token, CK_OBJECT_HANDLE object)
{
    struct buffer fields = {0};
    der_append_unsigned(&fields, token_attribute(token, object, CKA_MODULUS));
    der_append_unsigned(&fields, token_attribute(token, object, CKA_PUBLIC_EXPONENT));
    return der_wrap(DER_SEQUENCE, buffer_bytes(&fields));
}

/* As SubjectPublicKeyInfo. */
static struct bytes read_public_key(const struct token *token, CK_OBJECT_HANDLE object)
{
    struct bytes stored = token_attribute(token, object, CKA_KEY_TYPE);
    CK_KEY_TYPE type = CKK_VENDOR_DEFINED;

    if (stored.size == sizeof type)
        memcpy(&type, stored.data, sizeof type);
    if (type == CKK_RSA)
        return key_wrap_public("1.2.840.113549.1.1.1", (struct bytes){(const uint8_t[]){5, 0}, 2},
                               read_rsa_key(token, object));
    if (type == CKK_EC)
        return key_wrap_public("1.2.840.10045.2.1", token_attribute(token, object, CKA_EC_PARAMS),
                               read_point(token, object));
    if (type == CKK_EC_EDWARDS && read_point(token, object).size == ED25519_KEY_SIZE)
        return key_wrap_public("1.3.101.112", (struct bytes){0}, read_point(token, object));
    fail("%s: only Ed25519, ECDSA and RSA keys are used through PKCS#11; for another, give its "
         "public key and --sign-command",
         token->name);
}

static struct key open_key(const char *name, const char *secret_file)
{
    struct token *token = token_open(name, secret_file);

    CK_OBJECT_HANDLE object = token_find(token, CKO_PUBLIC_KEY);
    if (object == CK_INVALID_HANDLE) { /* some tokens hide both halves */
        token_log_in(token);
        object = token_find(token, CKO_PUBLIC_KEY);
    }
    if (object == CK_INVALID_HANDLE)
        fail("%s: the token has no such public key; check object= and id=", name);
    struct key key = key_from_der(name, read_public_key(token, object));
    key.held = token;
    return key;
}

static struct bytes digest_info(struct bytes digest)
{
    struct buffer algorithm = {0};
    struct buffer fields = {0};

    der_append_object(&algorithm, "2.16.840.1.101.3.4.2.1");
    buffer_append_le(&algorithm, 0x0005, 2); /* NULL */
    der_append(&fields, DER_SEQUENCE, buffer_bytes(&algorithm));
    der_append(&fields, DER_OCTET_STRING, digest);
    return der_wrap(DER_SEQUENCE, buffer_bytes(&fields));
}

static struct bytes sign(const struct key *key, const struct signature_mode *mode,
                         struct bytes content)
{
    struct bytes message = mode_message(mode, content);
    const struct token *token = key->held;
    CK_RSA_PKCS_PSS_PARAMS pss = {CKM_SHA256, CKG_MGF1_SHA256, SHA256_SIZE};
    CK_MECHANISM mechanism = {.mechanism = key->scheme == &scheme_ed25519 ? CKM_EDDSA : CKM_ECDSA};

    if (strcmp(mode->name, "pss") == 0) {
        mechanism = (CK_MECHANISM){CKM_RSA_PKCS_PSS, &pss, sizeof pss};
    } else if (strcmp(mode->name, "pkcs1") == 0) {
        mechanism.mechanism = CKM_RSA_PKCS;
        message = digest_info(message);
    }
    token_log_in(token);
    CK_OBJECT_HANDLE object = token_find(token, CKO_PRIVATE_KEY);
    if (object == CK_INVALID_HANDLE)
        fail("%s: the token has the public key, but no private key of that name", key->name);

    CK_BYTE *input = memcpy(allocate(message.size), message.data, message.size);
    CK_BYTE *signature = allocate(SIGNATURE_MAX);
    CK_ULONG size = SIGNATURE_MAX;
    token_require(token, token->module->C_SignInit(token->session, &mechanism, object), "sign");
    token_require(token,
                  token->module->C_Sign(token->session, input, message.size, signature, &size),
                  "sign");
    return (struct bytes){signature, size};
}

const struct key_holder holder_pkcs11 = {"pkcs11:", open_key, sign};
