#include "cli/command.h"
#include "keys/save.h"
#include "schemes/scheme.h"

static int run(const struct arguments *arguments)
{
    const struct scheme *scheme = scheme_of_type(option_text(arguments, "type"));

    key_save_private(option_text(arguments, "key"), scheme->generate(scheme), arguments);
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
