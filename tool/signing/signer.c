#include "signing/signer.h"

#include "io/file.h"
#include "io/text.h"

static struct bytes sign_with_secret(const struct signer *signer, struct bytes message)
{
    if (!signer->key.secret.size)
        fail("%s: this is a public key; signing needs the private one, or else --vector-to-sign "
             "and --fix-sig",
             signer->key.name);
    return (signer->mode->sign ? signer->mode->sign : signer->key.scheme->sign)(&signer->key,
                                                                                message);
}

/* Binary, hexadecimal, base64 or base64url. No real signature reads as more than one of these. */
static struct bytes decode_signature(struct bytes content)
{
    struct bytes text = text_plain(content), lines = text, line, decoded;
    struct buffer from_hex = {0};
    bool is_hex = true;
    while (is_hex && text_take_line(&lines, &line))
        is_hex = hex_decode(line, &from_hex);
    if (is_hex)
        return buffer_bytes(&from_hex);
    return base64_decode(text, &decoded) ? decoded : content;
}

static struct bytes sign_from_file(const struct signer *signer, struct bytes message)
{
    (void)message;
    if (!signer->source)
        fail("--fix-sig-pubkey %s: its signature is missing; give --fix-sig for each such key",
             signer->key.name);
    struct bytes signature = decode_signature(file_read(signer->source, UINT16_MAX));
    if (!signature.size)
        fail("%s: the file is empty; check that the signer succeeded", signer->source);
    const struct scheme *scheme = signer->key.scheme;
    return scheme->import_signature ? scheme->import_signature(&signer->key, signature) : signature;
}

static const struct image_hash *requested_hash(const struct arguments *arguments)
{
    const char *bits = option_text(arguments, "sha");
    return bits ? hash_named(text_of("sha%s", bits)) : NULL;
}

static const struct signature_mode *choose_mode(const struct arguments *arguments,
                                                const struct key *key)
{
    scheme_require_signing(key);
    const struct image_hash *hash = requested_hash(arguments);
    bool pure = option_is_set(arguments, "pure");
    const char *padding = option_text(arguments, "rsa-padding");
    const struct signature_mode *padded = padding ? scheme_mode(key->scheme, padding) : NULL;

    for (const struct signature_mode *mode = key->scheme->modes; mode->name; mode++)
        if (mode->pure == pure && (!hash || mode->hash == hash) && (!padded || mode == padded))
            return mode;
    fail("%s: %s keys are not used with %s; leave that option out", key->name, key->scheme->title,
         pure ? "--pure" : text_of("--sha %s", option_text(arguments, "sha")));
}

static void add_signer(struct signers *signers, const struct arguments *arguments, const char *path,
                       struct signer signer)
{
    signer.key = key_load(path, option_text(arguments, "passphrase-file"));
    signer.mode = choose_mode(arguments, &signer.key);
    for (size_t i = 0; i < signers->count; i++)
        if (bytes_equal(signers->list[i].key.public_key, signer.key.public_key))
            fail("%s: this is the same key as %s; give each key once", path,
                 signers->list[i].key.name);
    signers->list[signers->count++] = signer;
}

struct signers signers_from_options(const struct arguments *arguments)
{
    const struct image_hash *hash = requested_hash(arguments);
    if (hash)
        option_exclude(arguments, "pure", "sha");
    if (option_count(arguments, "fix-sig") > option_count(arguments, "fix-sig-pubkey"))
        fail("--fix-sig: the signer's public key is missing; give --fix-sig-pubkey for each "
             "signature");

    struct signers signers = {.list = allocate(arguments->option_count * sizeof *signers.list)};
    const char *path;
    for (size_t i = 0; (path = option_text_at(arguments, "key", i)); i++)
        add_signer(&signers, arguments, path,
                   (struct signer){.sign = sign_with_secret, .source = path});
    for (size_t i = 0; (path = option_text_at(arguments, "fix-sig-pubkey", i)); i++)
        add_signer(&signers, arguments, path,
                   (struct signer){.sign = sign_from_file,
                                   .source = option_text_at(arguments, "fix-sig", i)});

    if (signers.count)
        signers.hash = signers.list[0].mode->hash;
    else
        signers.hash = hash ? hash : &hash_sha256;
    return signers;
}
