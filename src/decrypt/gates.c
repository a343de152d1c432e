/* The checks before decryption. They admit nothing: the plaintext is verified afterwards as ever,
 * under the device's whole policy. */
#include "base/try.h"
#include "crypto/sha2/sha2.h"
#include "keelboot/decrypt.h"
#include "verify/classic.h"
#include "verify/reader.h"
#include "verify/signers.h"

/* A bit for each digest that signatures rest on: the manifest's own, and a TLV of each size. */
enum { MANIFEST = 1 };

struct digests {
    uint32_t vouched, doubted;
    kb_status refusal; /* the weightiest */
};

/* The key's own check, with the payload taken to be what the image says. */
static kb_status try_unread(const struct kb_image *image, const struct kb_key *key,
                            const struct kb_trust *trust, uint32_t *digest)
{
    struct kb_image scratch = *image;

    *digest = MANIFEST;
    scratch.payload_credit = KB_ACCEPT;
    if (kb_image_value(image, kb_digest_type(key->hash), scratch.digest, key->hash->size) == KB_OK)
        scratch.digested = key->hash;

    /* A form that rests on the TLV shows that by refusing a wrong one, before any costly step. */
    scratch.digest[0] ^= 1;
    kb_status status = key->form(&scratch, key, trust);
    if (status == KB_DIGEST) {
        scratch.digest[0] ^= 1;
        *digest = 1U << key->hash->size / 16;
        status = key->form(&scratch, key, trust);
    }
    return status == KB_OK && scratch.verdict != KB_ACCEPT ? KB_SIGNATURE : status;
}

static struct digests survey(const struct kb_image *image, struct kb_vouchers vouchers)
{
    const struct kb_trust *trust = vouchers.trust;
    struct digests found = {.refusal = KB_UNSIGNED};

    for (const struct kb_key *key = trust->keys; key < trust->keys + trust->key_count; key++) {
        uint32_t digest;
        kb_status status = try_unread(image, key, trust, &digest);

        if (vouchers.retired >> key->id & 1)
            status = status == KB_OK ? KB_KEY_RETIRED : status;
        else if (status == KB_OK)
            found.vouched |= digest;
        else
            found.doubted |= digest;
        found.refusal = kb_weightier(found.refusal, status);
    }
    return found;
}

/* Whoever may state any digest learns from the kind of refusal whether it was the plaintext's, and
 * with the payload cut short, that gives it away byte by byte. A manifest's digest is compared only
 * after its signature anyway. */
kb_status kb_gate_signed_digest(const struct kb_decryption *decryption,
                                const struct kb_image *image, struct kb_vouchers vouchers,
                                const struct kb_key_record *record)
{
    struct digests found = survey(image, vouchers);
    (void)decryption;
    (void)record;

    if (!found.vouched)
        return found.refusal;
    return found.doubted & ~(found.vouched | MANIFEST) ? KB_SIGNATURE : KB_OK;
}

/* Not inlined, so that the state is not on the stack under the verifier. */
static __attribute__((noinline)) kb_status
digest_ciphertext(const struct kb_hash *hash, const struct kb_image *image,
                  const struct kb_trust *trust, const struct kb_key_record *record, uint8_t *digest)
{
    struct kb_span payload = {image->header.header_size, image->payload_end};
    struct kb_hash_state state;

    hash->start(&state);
    hash->update(&state, record->bytes, record->size);
    kb_status status = kb_absorb(image, trust, payload, hash, &state);
    hash->finish(&state, digest);
    return status;
}

kb_status kb_gate_signed_ciphertext(const struct kb_decryption *decryption,
                                    const struct kb_image *image, struct kb_vouchers vouchers,
                                    const struct kb_key_record *record)
{
    uint8_t stated[KB_SHA256_SIZE];
    uint8_t computed[KB_SHA256_SIZE];

    kb_status listed = kb_image_value(image, KB_TLV_CIPHERTEXT, stated, sizeof stated);
    if (listed != KB_OK)
        return listed == KB_TLV_ABSENT ? KB_CIPHERTEXT_UNLISTED : listed;
    struct digests found = survey(image, vouchers);
    if (!(found.vouched & MANIFEST))
        return found.refusal;
    KB_TRY(digest_ciphertext(decryption->sha256, image, vouchers.trust, record, computed));
    return kb_same(computed, stated, sizeof stated) == KB_ACCEPT ? KB_OK : KB_CIPHERTEXT_DIGEST;
}
