/* Keys from files, tokens and services. */
#ifndef TOOL_KEYS_LOAD_H
#define TOOL_KEYS_LOAD_H

#include "cli/command.h"
#include "schemes/key.h"

/* The row for the option table of each command that reads keys. */
#define OPTION_PASSPHRASE_FILE                                                                     \
    {                                                                                              \
        "passphrase-file", NULL, "FILE", "the key's passphrase; else $KEELBOOT_PASSPHRASE",        \
            OPTION_OPTIONAL                                                                        \
    }

/* Reads a private key, public key or certificate, in PEM or DER, or opens a pkcs11: or awskms: key.
 * If it is encrypted, the passphrase comes from `passphrase_file` (may be NULL), the environment or
 * the terminal. */
struct key key_load(const char *path, const char *passphrase_file);

/* The same for a file that has been read. */
struct key key_parse(const char *path, struct bytes content, const char *passphrase_file);

/* The key that the last option of this name gives, with --passphrase-file applied. */
struct key key_from_option(const struct arguments *arguments, const char *name);

#endif
