/* What the tool knows of a scheme. To add one, write its file and list it in scheme.c.
 * The functions fail with a message rather than return an error. */
#ifndef TOOL_SCHEMES_SCHEME_H
#define TOOL_SCHEMES_SCHEME_H

#include "keelboot/manifest.h"
#include "schemes/hashes.h"
#include "schemes/key.h"

struct named_verifier {
    const char *symbol;
    kb_verifier *run;
};

/* The device's verifiers for one kind of signature, and the signers that make it. */
struct verifiers {
    struct named_verifier variant[VARIANTS];
    const char *engine_prefix, *engine_suffix; /* around the name of a port's own */
    const char *kms_algorithm;                 /* AWS's name; NULL if KMS cannot sign so */
    bool kms_hashes;                           /* KMS hashes the message, as the mode would */
};

/* One way in which a scheme signs an image, and how a device checks it. */
struct signature_mode {
    const char *name, *title;
    const struct image_hash *hash;
    bool pure; /* the message is the image itself, not its digest */
    kb_signature_form *form;
    const struct verifiers *verifiers;

    /* In place of the scheme's `sign`, where the mode signs differently. */
    struct bytes (*sign)(const struct key *key, struct bytes message);
};

struct scheme {
    const char *name;          /* as in `keygen --type` */
    const char *alias;         /* imgtool's name, where it differs */
    const char *title;         /* for people */
    const char *symbol_prefix; /* of the array that `getpub` prints; `name` if NULL */
    const void *parameters;    /* for the functions below, where schemes share them */

    /* A new private key, as PKCS#8. */
    struct bytes (*generate)(const struct scheme *scheme);
    /* If `info` is a key of `key->scheme`, sets `key->public_key` and `key->secret`. */
    bool (*recognise)(const struct key_info *info, struct key *key);
    /* The public key as SubjectPublicKeyInfo. */
    struct bytes (*public_info)(const struct key *key);
    /* The public key as an image carries or hashes it: MCUboot's encoding. */
    struct bytes (*encode)(const struct key *key);

    /* Signs what the device's verifier takes as its message (for ECDSA and RSA, a digest), and
     * returns the signature as an image holds it. NULL if the scheme does not sign. */
    struct bytes (*sign)(const struct key *key, struct bytes message);
    /* Brings another signer's signature into that same form. NULL if there is only one. */
    struct bytes (*import_signature)(const struct key *key, struct bytes signature);
    /* The key for the `prepared` verifier. NULL if the scheme has none. */
    struct bytes (*prepare)(const struct key *key);

    /* The usual mode comes first, and {0} last. NULL if the scheme signs no images. */
    const struct signature_mode *modes;
    uint8_t signature_type;       /* enum kb_tlv_type, or enum kb_manifest_scheme */
    size_t signature_size;        /* in a manifest */
    size_t padded_signature_size; /* for --pad-sig; 0 if the size never varies */

    unsigned stack; /* bytes, beyond those that every bootloader reserves */
    bool post_quantum;
    bool second_rate; /* weaker than 128 bits, or not a standard */
    /* The scheme whose whole boot is measured, and reaches its verifier by the same code. */
    const struct scheme *boots_like;
};

extern const struct scheme scheme_ed25519, scheme_x25519, scheme_p256, scheme_p384;
extern const struct scheme scheme_rsa2048, scheme_rsa3072;
extern const struct scheme scheme_mldsa44, scheme_mldsa65, scheme_mldsa87;
extern const struct scheme scheme_qdsa;

/* Ends with NULL. */
extern const struct scheme *const schemes[];

/* By name or alias; NULL if there is none. */
const struct scheme *scheme_named(const char *name);

/* The same for the value of --type, but fails if there is none. */
const struct scheme *scheme_of_type(const char *type);

/* NULL if the scheme has no mode of that name. */
const struct signature_mode *scheme_mode(const struct scheme *scheme, const char *name);

/* In place of a variant that the scheme lacks, the fastest that it has for a raw key. */
const struct named_verifier *mode_verifier(const struct signature_mode *mode, enum variant variant);

/* What a mode's verifier takes as its message, for these signed bytes. */
static inline struct bytes mode_message(const struct signature_mode *mode, struct bytes content)
{
    return mode->pure ? content : hash_bytes(mode->hash, content);
}

static inline bool is_in_manifest(const struct signature_mode *mode)
{
    return mode->form == kb_form_manifest;
}

/* The same mode, signing a manifest. NULL for a pure one. */
const struct signature_mode *mode_in_manifest(const struct signature_mode *mode);

/* Fails unless the key is of a scheme that signs images. */
void scheme_require_signing(const struct key *key);

/* For a `prepare` whose device function has turned the key down. */
_Noreturn void scheme_fail_invalid(const struct key *key);

/* "ed25519, p256, ..." */
const char *scheme_names(void);

#endif
