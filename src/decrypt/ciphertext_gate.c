/* The check before decryption. It admits nothing: the plaintext is verified afterwards as ever,
 * under the device's whole policy. */
#include "base/try.h"
#include "crypto/sha2/sha2.h"
#include "keelboot/decrypt.h"
#include "keelboot/manifest.h"
#include "verify/reader.h"
#include "verify/signers.h"

/* Only a manifest's signature can be checked without the plaintext. */
static kb_status authenticate(const struct kb_image *image, const struct kb_trust *trust)
{
    struct kb_image scratch = *image;
    kb_status refusal = KB_UNSIGNED;

    scratch.payload_credit = KB_ACCEPT;
    for (const struct kb_key *key = trust->keys; key < trust->keys + trust->key_count; key++) {
        if (key->form != kb_form_manifest)
            continue;
        kb_status status = kb_form_manifest(&scratch, key, trust);
        if (status == KB_OK)
            return scratch.verdict == KB_ACCEPT ? KB_OK : KB_SIGNATURE;
        refusal = kb_weightier(refusal, status);
    }
    return refusal;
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
                                    const struct kb_image *image, const struct kb_trust *trust,
                                    const struct kb_key_record *record)
{
    uint8_t stated[KB_SHA256_SIZE];
    uint8_t computed[KB_SHA256_SIZE];

    kb_status listed = kb_image_value(image, KB_TLV_CIPHERTEXT, stated, sizeof stated);
    if (listed != KB_OK)
        return listed == KB_TLV_ABSENT ? KB_CIPHERTEXT_UNLISTED : listed;
    KB_TRY(authenticate(image, trust));
    KB_TRY(digest_ciphertext(decryption->sha256, image, trust, record, computed));
    return kb_same(computed, stated, sizeof stated) == KB_ACCEPT ? KB_OK : KB_CIPHERTEXT_DIGEST;
}
