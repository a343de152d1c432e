/* `der`: an ECDSA signature, for the device's parser and the tool's. `key`: a key file. */
#include <openssl/ec.h>
#include <stdlib.h>
#include <string.h>

#include "crypto/ecdsa/ecdsa.h"
#include "fuzz/workshop.h"
#include "io/file.h"
#include "io/text.h"
#include "pki/pem.h"
#include "schemes/scheme.h"

static struct key signer;

static void prepare_der(void)
{
    static const char *const curves[] = {"p384", "p256"};

    for (size_t i = 0; i < KB_COUNT(curves); i++) {
        signer = key_load(workshop_key(curves[i]), NULL);
        struct bytes digest = hash_bytes(signer.scheme->modes->hash, signer.public_key);
        for (int copy = 0; copy < 4; copy++)
            seed(NO_CHOICE, signer.scheme->sign(&signer, digest));
    }
}

/* OpenSSL's reading, held to the device's contract: strict DER, and then only zeros. */
static bool read_by_openssl(uint8_t *raw, int width, struct bytes input)
{
    const uint8_t *next = input.data;
    uint8_t *strict = NULL;
    ECDSA_SIG *signature = d2i_ECDSA_SIG(NULL, &next, (long)input.size);

    if (!signature)
        return false;
    size_t size = (size_t)i2d_ECDSA_SIG(signature, &strict);
    bool sound = bytes_start_with(input, (struct bytes){strict, size}) &&
                 BN_bn2binpad(ECDSA_SIG_get0_r(signature), raw, width) == width &&
                 BN_bn2binpad(ECDSA_SIG_get0_s(signature), raw + width, width) == width;
    for (; size < input.size; size++)
        sound = sound && !input.data[size];
    OPENSSL_free(strict);
    ECDSA_SIG_free(signature);
    return sound;
}

static void run_der(struct bytes input)
{
    for (size_t width = KB_P256_WIDTH; width <= KB_P384_WIDTH; width += 16) {
        uint8_t *ours = allocate(2 * width), *theirs = allocate(2 * width);
        bool accepted = kb_ecdsa_from_der(ours, width, input.data, input.size);
        PROMISE(accepted == read_by_openssl(theirs, (int)width, input));
        PROMISE(!accepted || memcmp(ours, theirs, 2 * width) == 0);
    }
    signer.scheme->import_signature(&signer, input);
}

static void prepare_key(void)
{
    setenv("KEELBOOT_PASSPHRASE", "so that none is asked for", true);
    for (const struct scheme *const *scheme = schemes; *scheme; scheme++) {
        if (*scheme == &scheme_rsa3072) /* slow to make, and read as the shorter one is */
            continue;
        struct bytes der = file_read(workshop_key((*scheme)->name), SMALL_FILE_MAX);
        struct key key = key_from_der("key", der);
        seed(NO_CHOICE, der);
        seed(NO_CHOICE, key.scheme->public_info(&key));
        seed(NO_CHOICE, pem_encode("PRIVATE KEY", der));
        if (*scheme == &scheme_rsa2048)
            seed(NO_CHOICE, key.scheme->encode(&key));
        if (*scheme == &scheme_p256)
            seed(NO_CHOICE, bytes_of_text(base64_of(der)));
    }
}

static void run_key(struct bytes input)
{
    struct key key = key_parse("key", input, NULL);

    forbid_refusal();
    struct key again = key_from_der("its public half", key.scheme->public_info(&key));
    PROMISE(again.scheme == key.scheme && bytes_equal(again.public_key, key.public_key));
}

const struct target target_der = {"der", prepare_der, run_der};
const struct target target_key = {"key", prepare_key, run_key};
