/* Keys in AWS KMS, named awskms:ID, through the `aws` client and its own configuration. */
#include <string.h>

#include "base/bytes.h"
#include "io/process.h"
#include "io/text.h"
#include "remote/holder.h"

#define PREFIX "awskms:"

enum { MESSAGE_MAX = 4096 };

/* Ed25519 and ML-DSA take our digest as their whole message. KMS's other types for them, DIGEST and
 * EXTERNAL_MU, would sign something else. */
static const struct algorithm {
    const char *scheme, *mode; /* how each name begins */
    const char *name;
    bool hashes; /* with the hash of the mode */
} algorithms[] = {
    {"ed25519", "", "ED25519_SHA_512", false},
    {"p256", "", "ECDSA_SHA_256", true},
    {"p384", "", "ECDSA_SHA_384", true},
    {"rsa", "pss", "RSASSA_PSS_SHA_256", true},
    {"rsa", "pkcs1", "RSASSA_PKCS1_V1_5_SHA_256", true},
    {"mldsa", "", "ML_DSA_SHAKE_256", false},
};

static const char *key_option(const char *name)
{
    if (!name[strlen(PREFIX)])
        fail("%s: the key is missing; write " PREFIX "alias/NAME, or its id or ARN", name);
    return text_of("--key-id=%s", name + strlen(PREFIX));
}

static struct bytes call(const char *name, const char *const *words, struct bytes input)
{
    struct bytes decoded;
    if (!base64_decode(process_run(name, words, input), &decoded))
        fail("%s: the answer of `aws` is not base64; check that it is the AWS client", name);
    return decoded;
}

static struct key open_key(const char *name, const char *secret_file)
{
    const char *const words[] = {
        "aws",           "kms", "get-public-key", key_option(name), "--query=PublicKey",
        "--output=text", NULL};
    (void)secret_file;
    return key_from_der(name, call(name, words, (struct bytes){0}));
}

static const struct algorithm *algorithm_for(const struct key *key,
                                             const struct signature_mode *mode)
{
    for (size_t i = 0; i < KB_COUNT(algorithms); i++)
        if (bytes_start_with(bytes_of_text(key->scheme->name),
                             bytes_of_text(algorithms[i].scheme)) &&
            bytes_start_with(bytes_of_text(mode->name), bytes_of_text(algorithms[i].mode)))
            return &algorithms[i];
    fail("%s: KMS does not sign with %s", key->name, mode->title);
}

static struct bytes sign(const struct key *key, const struct signature_mode *mode,
                         struct bytes content)
{
    const struct algorithm *algorithm = algorithm_for(key, mode);
    /* KMS is left to hash what fits, since local imitations of it lack the type DIGEST. */
    bool kms_hashes = algorithm->hashes && content.size <= MESSAGE_MAX;
    struct bytes message = kms_hashes ? content : mode_message(mode, content);
    const char *const words[] = {
        "aws",
        "kms",
        "sign",
        key_option(key->name),
        "--signing-algorithm",
        algorithm->name,
        "--message-type",
        algorithm->hashes && !kms_hashes ? "DIGEST" : "RAW",
        "--message",
        "fileb:///dev/stdin",
        "--query=Signature",
        "--output=text",
        NULL,
    };

    if (message.size > MESSAGE_MAX)
        fail("%s: KMS signs at most %s bytes, and with --pure the message is the image, of %s; "
             "leave --pure out",
             key->name, grouped(MESSAGE_MAX), grouped(message.size));
    return call(key->name, words, message);
}

const struct key_holder holder_aws_kms = {PREFIX, open_key, sign};
