#include "verify/signers.h"

kb_status kb_check_flags(const struct kb_image *image)
{
    if (image->header.flags & KB_FLAG_NOT_BOOTABLE)
        return KB_NOT_BOOTABLE;
    if (image->header.flags & KB_FLAGS_COMPRESSED)
        return KB_COMPRESSED;
    return image->header.flags & KB_FLAGS_ENCRYPTED ? KB_ENCRYPTED : KB_OK;
}

kb_status kb_try_key(struct kb_image *image, const struct kb_key *key, const struct kb_trust *trust)
{
    image->verdict = KB_REFUSE;
    kb_status status = key->form(image, key, trust);
    if (status == KB_OK) {
        image->signer = key;
        image->signers |= UINT32_C(1) << key->id;
    }
    return status;
}

kb_status kb_authenticate(struct kb_image *image, const struct kb_trust *trust)
{
    kb_status refusal = KB_UNSIGNED;

    if (trust->policy)
        return trust->policy(image, trust);
    for (const struct kb_key *key = trust->keys; key < trust->keys + trust->key_count; key++) {
        kb_status status = kb_try_key(image, key, trust);
        if (status == KB_OK)
            return status;
        refusal = kb_weightier(refusal, status);
    }
    return refusal;
}
