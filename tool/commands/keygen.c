#include "cli/command.h"
#include "io/file.h"
#include "pki/passphrase.h"
#include "pki/pem.h"
#include "schemes/scheme.h"

static int run(const struct arguments *arguments)
{
    const char *type = option_text(arguments, "type");
    const struct scheme *scheme = scheme_named(type);
    if (!scheme)
        fail("--type: there is no type \"%s\"; choose one of %s", type, scheme_names());

    const char *path = option_text(arguments, "key");
    const char *passphrase_file = option_text(arguments, "passphrase-file");
    struct bytes der = scheme->generate(scheme);
    if (passphrase_file || option_is_set(arguments, "password"))
        file_write_secret(path, pem_encode("ENCRYPTED PRIVATE KEY",
                                           passphrase_encrypt(path, passphrase_file, der)));
    else
        file_write_secret(path, pem_encode("PRIVATE KEY", der));
    return EXIT_DONE;
}

static const struct option_spec options[] = {
    {"type", "t", "TYPE", "the scheme, such as ed25519, p256 or rsa3072", OPTION_REQUIRED},
    {"key", "k", "FILE", "where the private key goes", OPTION_REQUIRED},
    {"password", "p", NULL, "encrypt it, under $KEELBOOT_PASSPHRASE or a typed passphrase",
     OPTION_OPTIONAL},
    {"passphrase-file", NULL, "FILE", "encrypt it under the first line of FILE", OPTION_OPTIONAL},
    {0},
};

const struct command command_keygen = {
    .name = "keygen",
    .summary = "Make a private key",
    .example = "--type ed25519 --key key.pem",
    .details = "The file is PKCS#8 PEM that only its owner can read. An existing file is never "
               "replaced.",
    .options = options,
    .run = run,
};
