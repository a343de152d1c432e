/* Making an encrypted image. It is signed as plaintext, and encrypted last. */
#ifndef TOOL_ENCRYPTION_ENCRYPT_H
#define TOOL_ENCRYPTION_ENCRYPT_H

#include "cli/command.h"
#include "encryption/device_key.h"

struct encryption {
    struct bytes content_key; /* for one payload only: there is no nonce */
    enum wrap_method method;
    struct bytes record;
    bool clear;            /* the payload stays as it runs */
    bool lists_ciphertext; /* in the manifest */
};

/* With a fresh content key; NULL without --encrypt. The functions below take NULL as well. */
const struct encryption *encryption_from_options(const struct arguments *arguments);

static inline uint32_t encryption_flag(const struct encryption *encryption)
{
    return !encryption ? 0 : encryption->content_key.size == 16 ? KB_FLAG_AES128 : KB_FLAG_AES256;
}

/* Sets the header's flag, and returns the payload with its padding. `header_size` must be set. */
struct bytes encryption_pad(const struct encryption *encryption, struct kb_header *header,
                            struct bytes payload);

/* What the protected area gains, for the padded payload. */
struct bytes encryption_tlvs(const struct encryption *encryption, struct bytes payload);

/* Appends the key record to a signed image, and encrypts its payload. */
void encryption_finish(const struct encryption *encryption, struct buffer *image);

/* What KB_TLV_CIPHERTEXT holds. */
struct bytes ciphertext_digest(struct bytes record, struct bytes ciphertext);

#endif
