#include "keelboot/trust.h"

kb_status kb_check_flags(const struct kb_image *image)
{
    if (image->header.flags & KB_FLAG_NOT_BOOTABLE)
        return KB_NOT_BOOTABLE;
    if (image->header.flags & KB_FLAGS_ENCRYPTED)
        return KB_ENCRYPTED;
    return image->header.flags & KB_FLAGS_COMPRESSED ? KB_COMPRESSED : KB_OK;
}

kb_status kb_authenticate(struct kb_image *image, const struct kb_trust *trust)
{
    kb_status refusal = KB_UNSIGNED;

    for (const struct kb_key *key = trust->keys; key < trust->keys + trust->key_count; key++) {
        image->verdict = KB_REFUSE;
        kb_status status = key->form(image, key, trust);
        if (status == KB_OK) {
            image->signer = key;
            return status;
        }
        /* A key that the image names has more to say than one that it does not. */
        if (refusal == KB_UNSIGNED || (refusal == KB_UNKNOWN_KEY && status != KB_UNSIGNED))
            refusal = status;
    }
    return refusal;
}
