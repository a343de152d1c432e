#include <stdio.h>

#include "keys/load.h"

static int run(const struct arguments *arguments)
{
    struct key key = key_from_option(arguments, "key");
    const char *half = key.secret.size ? "private" : "public";
    const char *required = option_text(arguments, "require");
    if (required && !option_equals(arguments, "require", half))
        fail("%s: this is a %s key, and --require asks for a %s one", key.name, half, required);
    puts(half);
    return EXIT_DONE;
}

static const struct option_spec options[] = {
    {"key", "k", "FILE", "a private key, public key or certificate", OPTION_REQUIRED},
    {"require", NULL, "private|public", "fail if it is the other", OPTION_OPTIONAL},
    OPTION_PASSPHRASE_FILE,
    {0},
};

const struct command command_keyinfo = {
    .name = "keyinfo",
    .summary = "Tell whether a key file is private or public",
    .example = "--key key.pem --require private",
    .options = options,
    .run = run,
};
