#include "cli/command.h"
#include "crypto/qdsa/qdsa.h"
#include "io/file.h"
#include "keys/save.h"
#include "pki/pem.h"
#include "schemes/key.h"
#include "schemes/qdsa.h"

static const struct form {
    const char *name;
    size_t size;
    struct bytes (*wrap)(struct bytes raw);
} forms[] = {
    {"qdsv-public", KB_QDSA_KEY_SIZE, qdsa_wrap_public},
    {"qdsv-secret", KB_QDSA_SECRET_SIZE, qdsa_wrap_secret},
    {"qdsv-seed", KB_QDSA_SEED_SIZE, qdsa_wrap_seed},
};

static int run(const struct arguments *arguments)
{
    const char *input = arguments->operands[0], *output = arguments->operands[1];
    const struct form *form = forms; /* the parser has checked that it is one of them */
    while (!option_equals(arguments, "form", form->name))
        form++;

    struct bytes raw = file_read(input, SMALL_FILE_MAX);
    if (raw.size != form->size)
        fail("%s: the file has %s bytes, and a %s key has %zu; give its bytes in binary, or "
             "another --form",
             input, grouped(raw.size), form->name, form->size);
    struct bytes der = form->wrap(raw);
    const bool is_private = key_from_der(input, der).secret.size != 0;
    if (key_is_to_be_encrypted(arguments) && !is_private)
        fail("%s: a public key is not encrypted; leave out the passphrase", input);

    if (is_private)
        key_save_private(output, der, arguments);
    else
        file_write(output, pem_encode("PUBLIC KEY", der));
    return EXIT_DONE;
}

static const struct option_spec options[] = {
    {"form", "f", "qdsv-public|qdsv-secret|qdsv-seed", "what IN holds: 32, 64 or 32 bytes",
     OPTION_REQUIRED},
    {"password", "p", NULL, "encrypt OUT, under $KEELBOOT_PASSPHRASE or a typed passphrase",
     OPTION_OPTIONAL},
    {"passphrase-file", NULL, "FILE", "encrypt OUT under the first line of FILE", OPTION_OPTIONAL},
    {0},
};

const struct command command_importkey = {
    .name = "importkey",
    .summary = "Turn a raw qDSA key, as qdsv keeps it, into a key file",
    .operands = "IN OUT",
    .example = "--form qdsv-secret sk.bin key.pem",
    .details = "The key is checked first. A private key's file is PKCS#8 PEM that only its owner "
               "can read, and never replaces an existing file.",
    .options = options,
    .run = run,
};
