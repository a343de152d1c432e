/* Keys of any scheme, whether or not OpenSSL knows it. */
#ifndef TOOL_SCHEMES_KEY_H
#define TOOL_SCHEMES_KEY_H

#include "io/buffer.h"

struct key {
    const char *name; /* where it came from, for messages */
    const struct scheme *scheme;
    struct bytes public_key; /* raw, as the device's verifier takes it */
    struct bytes secret;     /* in a form of the scheme's choosing; empty for a public key */

    const struct key_holder *holder; /* where the private key stays, if it is in no file */
    const void *held;                /* what the holder needs to find it again */
};

/* A PKCS#8 or SubjectPublicKeyInfo structure, taken apart for a scheme to recognise. */
struct key_info {
    const char *name;
    bool is_private;
    const char *algorithm;   /* the object identifier, dotted: "1.3.101.112" */
    struct bytes parameters; /* the DER after that identifier; may be empty */
    struct bytes key;        /* the content of the OCTET STRING (private) or BIT STRING (public) */
    struct bytes whole;
};

/* From unencrypted PKCS#8 or SubjectPublicKeyInfo. */
struct key key_from_der(const char *name, struct bytes der);

_Noreturn void key_fail_damaged(const char *name);

/* The standard wrappings of a key; the arguments are as in struct key_info. */
struct bytes key_wrap_private(const char *algorithm, struct bytes parameters, struct bytes key);
struct bytes key_wrap_public(const char *algorithm, struct bytes parameters, struct bytes key);

#endif
