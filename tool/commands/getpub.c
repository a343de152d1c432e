/* `getpub` and `getpubhash`. The arrays have imgtool's names, which MCUboot's builds rely on. */
#include <ctype.h>

#include "io/file.h"
#include "keys/load.h"
#include "keys/save.h"
#include "pki/pem.h"
#include "schemes/scheme.h"

static const char *array_name(const struct arguments *arguments, const struct key *key,
                              const char *kind, bool capitals)
{
    const char *suffix = option_text(arguments, "name-suffix");
    const char *prefix = key->scheme->symbol_prefix;
    struct buffer name = {0};
    buffer_printf(&name, "%s_%s%s", prefix ? prefix : key->scheme->name, kind,
                  suffix ? suffix : "");
    for (size_t i = 0; i < name.size; i++) {
        if (!isalnum(name.data[i]) && name.data[i] != '_')
            fail("--name-suffix: \"%s\" cannot end a name; use letters, digits and _", suffix);
        if (capitals)
            name.data[i] = (uint8_t)toupper(name.data[i]);
    }
    return buffer_text(&name);
}

static int emit(const struct arguments *arguments, const struct key *key, const char *kind,
                struct bytes value)
{
    option_exclude(arguments, "encoding", "lang");
    bool rust = option_equals(arguments, "encoding", "lang-rust") ||
                option_equals(arguments, "lang", "rust");
    if (option_equals(arguments, "encoding", "pem"))
        value = pem_encode("PUBLIC KEY", key->scheme->public_info(key));
    else if (!option_equals(arguments, "encoding", "raw"))
        value = key_as_source(array_name(arguments, key, kind, rust), rust, value);

    const char *output = option_text(arguments, "output");
    file_write(output ? output : "-", value);
    return EXIT_DONE;
}

static int run_getpub(const struct arguments *arguments)
{
    struct key key = key_from_option(arguments, "key");
    return emit(arguments, &key, "pub_key", key.scheme->encode(&key));
}

static int run_getpubhash(const struct arguments *arguments)
{
    struct key key = key_from_option(arguments, "key");
    const char *bits = option_text(arguments, "sha");
    const struct image_hash *hash = bits ? hash_named(text_of("sha%s", bits)) : &hash_sha256;
    return emit(arguments, &key, "pub_key_hash", hash_bytes(hash, key.scheme->encode(&key)));
}

static const struct option_spec getpub_options[] = {
    {"key", "k", "FILE", "a private key, public key or certificate", OPTION_REQUIRED},
    {"encoding", "e", "lang-c|lang-rust|pem|raw", "lang-c if not given", OPTION_OPTIONAL},
    {"lang", "l", "c|rust", "the same as --encoding lang-c or lang-rust", OPTION_OPTIONAL},
    {"output", "o", "FILE", "standard output if not given", OPTION_OPTIONAL},
    {"name-suffix", NULL, "TEXT", "is added to the array's name", OPTION_OPTIONAL},
    OPTION_PASSPHRASE_FILE,
    {0},
};

const struct command command_getpub = {
    .name = "getpub",
    .summary = "Print the public half of a key",
    .example = "--key key.pem --encoding pem --output key.pub.pem",
    .options = getpub_options,
    .run = run_getpub,
};

static const struct option_spec getpubhash_options[] = {
    {"key", "k", "FILE", "a private key, public key or certificate", OPTION_REQUIRED},
    {"encoding", "e", "lang-c|lang-rust|raw", "lang-c if not given", OPTION_OPTIONAL},
    {"sha", NULL, "256|384|512", "256 if not given; images use their own hash", OPTION_OPTIONAL},
    {"output", "o", "FILE", "standard output if not given", OPTION_OPTIONAL},
    {"name-suffix", NULL, "TEXT", "is added to the array's name", OPTION_OPTIONAL},
    OPTION_PASSPHRASE_FILE,
    {0},
};

const struct command command_getpubhash = {
    .name = "getpubhash",
    .summary = "Print the hash by which images name a key",
    .example = "--key key.pem --encoding raw --output key.hash",
    .options = getpubhash_options,
    .run = run_getpubhash,
};
