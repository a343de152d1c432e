/* Whoever may state any digest learns from the kind of refusal whether it was the plaintext's. With
 * the payload cut short, that gives it away byte by byte. So a stated digest must be a signed one
 * before anything is decrypted. This admits nothing: the plaintext is verified afterwards. */
#include "keelboot/decrypt.h"
#include "verify/classic.h"
#include "verify/signers.h"

/* The key's own check, with the payload taken to be what the image says. `digest` gets a bit for
 * the digest TLV that the key relies on, or none: a manifest holds a digest of its own. */
static kb_status try_unread(const struct kb_image *image, const struct kb_key *key,
                            const struct kb_trust *trust, uint32_t *digest)
{
    struct kb_image scratch = *image;

    *digest = 0;
    scratch.payload_credit = KB_ACCEPT;
    if (kb_image_value(image, kb_digest_type(key->hash), scratch.digest, key->hash->size) == KB_OK)
        scratch.digested = key->hash;

    /* A form that relies on it shows that by refusing a wrong one, before any costly step. */
    scratch.digest[0] ^= 1;
    kb_status status = key->form(&scratch, key, trust);
    if (status != KB_DIGEST)
        return status;
    scratch.digest[0] ^= 1;
    *digest = 1U << key->hash->size / 16;
    return key->form(&scratch, key, trust);
}

kb_status kb_gate_signed_digest(const struct kb_decryption *decryption,
                                const struct kb_image *image, const struct kb_trust *trust,
                                const struct kb_key_record *record)
{
    uint32_t signed_digests = 0, forged_digests = 0;
    kb_status refusal = KB_UNSIGNED;
    bool is_signed = false;
    (void)decryption;
    (void)record;

    for (const struct kb_key *key = trust->keys; key < trust->keys + trust->key_count; key++) {
        uint32_t digest;
        kb_status status = try_unread(image, key, trust, &digest);

        if (status == KB_OK)
            signed_digests |= digest;
        else
            forged_digests |= digest;
        is_signed |= status == KB_OK;
        refusal = kb_weightier(refusal, status);
    }
    if (!is_signed)
        return refusal;
    return forged_digests & ~signed_digests ? KB_SIGNATURE : KB_OK;
}
