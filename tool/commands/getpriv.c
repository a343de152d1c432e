/* `getpriv`: the array in which MCUboot's builds take a decryption key. */
#include <openssl/x509.h>

#include "encryption/device_key.h"
#include "io/file.h"
#include "keys/load.h"
#include "keys/save.h"
#include "pki/openssl.h"

static struct bytes recode_p256(struct bytes der, bool traditional)
{
    EVP_PKEY *opened = d2i_PrivateKey(EVP_PKEY_EC, NULL, &der.data, (long)der.size);
    uint8_t *encoded = NULL;

    if (!traditional)
        return openssl_private_info(opened);
    int size = opened ? i2d_PrivateKey(opened, &encoded) : 0;
    EVP_PKEY_free(opened);
    return openssl_adopt(encoded, size);
}

static struct bytes encode(const struct arguments *arguments, const struct recipient *recipient)
{
    const struct scheme *scheme = recipient->key.scheme;
    bool traditional = option_equals(arguments, "format", "openssl");
    bool minimal = option_is_set(arguments, "minimal");

    if (scheme == &scheme_rsa2048) /* PKCS#1 is the only form that MCUboot takes */
        return recipient->key.secret;
    if (traditional && scheme != &scheme_p256)
        fail("--format openssl: only a P-256 or RSA key has this form; use pkcs8");
    if (!scheme)
        return recipient->secret;
    if (scheme == &scheme_p256 && !minimal)
        return recode_p256(recipient->key.secret, traditional);
    struct bytes shortest = scalar_as_private_info(scheme, recipient->secret);
    return traditional ? recode_p256(shortest, true) : shortest;
}

static int run(const struct arguments *arguments)
{
    struct recipient recipient = recipient_load_private(option_text(arguments, "key"),
                                                        option_text(arguments, "passphrase-file"));
    struct bytes key = encode(arguments, &recipient);
    const char *output = option_text(arguments, "output");

    file_write_secret(output ? output : "-", key_as_source("enc_priv_key", false, key));
    return EXIT_DONE;
}

static const struct option_spec options[] = {
    {"key", "k", "FILE", "a private key for X25519, P-256 or RSA, or an AES key", OPTION_REQUIRED},
    {"minimal", NULL, NULL, "leave out a P-256 key's public half", OPTION_OPTIONAL},
    {"format", "f", "openssl|pkcs8", "pkcs8 if not given", OPTION_OPTIONAL},
    {"output", "o", "FILE", "standard output if not given", OPTION_OPTIONAL},
    OPTION_PASSPHRASE_FILE,
    {0},
};

const struct command command_getpriv = {
    .name = "getpriv",
    .summary = "Print a decryption key as C, for a build of MCUboot",
    .example = "--key device.pem --output device_key.c",
    .details = "A keelboot bootloader gets its key from `keelboot configure --decrypt-key`.",
    .options = options,
    .run = run,
};
