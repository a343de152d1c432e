/* `verify`: the device's own check, with the given keys trusted in each of their modes. */
#include <stdio.h>

#include "firmware/firmware.h"
#include "images/refusal.h"
#include "images/text.h"
#include "images/view.h"

struct finding {
    kb_status status;
    const struct key *key;
    const struct signature_mode *mode;
};

/* A key that the image names has more to say than one that it does not. */
static int weight(kb_status status)
{
    return status == KB_OK ? 3 : status == KB_UNKNOWN_KEY ? 1 : status == KB_UNSIGNED ? 0 : 2;
}

static struct finding examine(struct kb_image *image, const struct key *keys, size_t count,
                              bool pkcs1)
{
    struct finding best = {.status = KB_UNSIGNED};
    for (const struct key *key = keys; key < keys + count; key++) {
        for (const struct signature_mode *mode = key->scheme->modes; mode->name; mode++) {
            /* An image does not say which RSA padding it has, and a device takes only one. */
            if (mode == scheme_mode(key->scheme, pkcs1 ? "pss" : "pkcs1"))
                continue;
            kb_status status = view_authenticate(image, key, mode);
            if (weight(status) > weight(best.status))
                best = (struct finding){status, key, mode};
            if (status == KB_OK)
                return best;
        }
    }
    return best;
}

static const char *signature_text(const struct finding *finding)
{
    return text_of("signed by %s (%s)", finding->key->name, finding->mode->title);
}

static int judge(const char *path, struct kb_image *image, const struct key *keys, size_t count,
                 bool pkcs1)
{
    struct finding finding = examine(image, keys, count, pkcs1);
    kb_status flags = kb_check_flags(image);
    if (finding.status == KB_OK && flags == KB_OK) {
        printf("%s: accepted: version %s, %s\n", path, version_text(&image->header.version),
               signature_text(&finding));
        return EXIT_DONE;
    }
    if (finding.status == KB_OK)
        return refuse(path,
                      text_of("it is %s, but %s", signature_text(&finding), kb_status_text(flags)));
    if (image->header.flags & KB_FLAGS_ENCRYPTED)
        return refuse(path, text_of("no signature was checked: %s", refusal_text(KB_ENCRYPTED)));

    struct finding other = examine(image, keys, count, !pkcs1);
    if (other.status == KB_OK)
        return refuse(path, text_of("it is %s; if the device expects that padding, give "
                                    "--rsa-padding %s",
                                    signature_text(&other), other.mode->name));
    return refuse(path, refusal_text(finding.status));
}

static int run(const struct arguments *arguments)
{
    size_t count = option_count(arguments, "key");
    if (!count)
        fail("%s: nothing was checked; give the signer's public key with --key, or look at the "
             "digest alone with `keelboot info`",
             arguments->operands[0]);
    struct key *keys = allocate(count * sizeof *keys);
    for (size_t i = 0; i < count; i++) {
        keys[i] = key_load(option_text_at(arguments, "key", i),
                           option_text(arguments, "passphrase-file"));
        scheme_require_signing(&keys[i]);
    }

    struct firmware file = firmware_load(arguments->operands[0]);
    struct kb_image image;
    kb_status status = view_open(&image, file.content);
    if (status != KB_OK)
        return refuse(file.path, refusal_text(status));
    return judge(file.path, &image, keys, count, option_equals(arguments, "rsa-padding", "pkcs1"));
}

static const struct option_spec options[] = {
    {"key", "k", "FILE", "a key to trust; its public half is enough", OPTION_REPEATED},
    {"rsa-padding", NULL, "pss|pkcs1", "pss if not given", OPTION_OPTIONAL},
    OPTION_PASSPHRASE_FILE,
    {"decrypt-key", NULL, "FILE", "this release has no encryption", OPTION_REFUSED},
    {0},
};

const struct command command_verify = {
    .name = "verify",
    .summary = "Check an image with the code that the bootloader runs",
    .operands = "IMAGE",
    .example = "--key key.pem app.signed.bin",
    .details = "The exit status is 0 if one of the keys has signed the image and its flags let it "
               "run,\n1 if it is refused, and 2 if nothing could be checked.",
    .options = options,
    .run = run,
};
