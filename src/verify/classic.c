#include "verify/classic.h"

#include "base/memory.h"
#include "base/try.h"
#include "verify/reader.h"
#include "verify/signers.h"

/* A key TLV only selects a trusted key, so a wrong answer here cannot admit an image. */
static bool names_key(const struct kb_image *image, const struct kb_tlv *tlv,
                      const struct kb_key *key, const struct kb_trust *trust)
{
    uint8_t name[KB_DIGEST_MAX];
    kb_status status = KB_TLV_SIZE;

    if (tlv->type == KB_TLV_PUBLIC_KEY)
        status = kb_digest(image, trust, kb_tlv_span(tlv), key->hash, name);
    else if (tlv->size == key->hash->size)
        status = kb_image_read(image, tlv->offset, name, tlv->size);
    return status == KB_OK && kb_same(name, key->name, key->hash->size) == KB_ACCEPT;
}

/* A key may stand once, which also bounds the work that an image can cause. */
static kb_status find_signature(const struct kb_image *image, const struct kb_key *key,
                                const struct kb_trust *trust, struct kb_tlv *found)
{
    enum { NO_KEY, OTHER_KEY, THIS_KEY } selected = NO_KEY;
    kb_status so_far = KB_UNSIGNED;
    struct kb_tlv tlv = {0};
    kb_status status;

    while ((status = kb_image_next(image, &tlv)) == KB_OK) {
        if (tlv.type == KB_TLV_KEY_HASH || tlv.type == KB_TLV_PUBLIC_KEY) {
            selected = names_key(image, &tlv, key, trust) ? THIS_KEY : OTHER_KEY;
            if (kb_is_absence(so_far))
                so_far = selected == THIS_KEY ? KB_NO_SIGNATURE : KB_UNKNOWN_KEY;
            else if (selected == THIS_KEY)
                return KB_TLV_REPEATED;
        } else if (tlv.type == key->signature_type) {
            if (selected == NO_KEY)
                return KB_STRAY_SIGNATURE;
            if (selected == THIS_KEY) {
                *found = tlv;
                so_far = KB_OK;
            }
            selected = NO_KEY;
        }
    }
    return status == KB_TLV_ABSENT ? so_far : status;
}

kb_status kb_check_digest(struct kb_image *image, const struct kb_hash *hash,
                          const struct kb_trust *trust)
{
    uint8_t stated[KB_DIGEST_MAX];

    kb_status status = kb_image_value(image, kb_digest_type(hash), stated, hash->size);
    if (status != KB_OK)
        return status == KB_TLV_ABSENT ? KB_NO_DIGEST : status;
    if (image->digested != hash) {
        image->digested = NULL;
        KB_TRY(
            kb_digest(image, trust, (struct kb_span){0, image->signed_end}, hash, image->digest));
        image->digested = hash;
    }
    /* The signature is checked over the digest that was computed, never over the stated one. */
    return kb_same(image->digest, stated, hash->size) == KB_ACCEPT ? KB_OK : KB_DIGEST;
}

kb_status kb_classic_claim(struct kb_image *image, const struct kb_key *key,
                           const struct kb_trust *trust, struct kb_claim *claim)
{
    struct kb_tlv signature = {0};

    KB_TRY(find_signature(image, key, trust, &signature));
    KB_TRY(kb_check_digest(image, key->hash, trust));
    claim->message = image->digest;
    claim->message_size = key->hash->size;
    claim->signature_size = signature.size;
    return kb_view(image, trust, kb_tlv_span(&signature), &claim->signature);
}

kb_status kb_judge(struct kb_image *image, const struct kb_key *key, struct kb_claim *claim)
{
    claim->key = key->material;
    claim->key_size = key->material_size;
    claim->keep_alive = image->area.flash->keep_alive;
    image->verdict = key->verify(claim);
    return kb_accepts(image->verdict) ? KB_OK : KB_SIGNATURE;
}

kb_status kb_form_plain(struct kb_image *image, const struct kb_key *key,
                        const struct kb_trust *trust)
{
    struct kb_claim claim;
    KB_TRY(kb_classic_claim(image, key, trust, &claim));
    return kb_judge(image, key, &claim);
}
