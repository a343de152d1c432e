#include "base/try.h"
#include "verify/context.h"

/* The value of TLV 0x40. */
struct dependency {
    uint8_t index;
    uint8_t reserved[3];
    struct kb_version oldest;
};

static kb_status check_one(const struct kb_boot *boot, const struct kb_image *image,
                           const struct kb_tlv *tlv)
{
    struct dependency needs;

    if (tlv->size != sizeof needs)
        return KB_TLV_SIZE;
    KB_TRY(kb_image_read(image, tlv->offset, &needs, sizeof needs));
    if (needs.index >= kb_config_of(boot)->layout.image_count ||
        kb_version_rank(&kb_image_of(boot, needs.index)->header.version) <
            kb_version_rank(&needs.oldest))
        return KB_DEPENDENCY;
    return KB_OK;
}

kb_status kb_check_dependencies(struct kb_boot *boot)
{
    KB_EACH (boot, index, kb_all_images(boot)) {
        const struct kb_image *image = kb_image_of(boot, index);
        struct kb_tlv tlv = {0};
        kb_status status;

        while ((status = kb_image_next(image, &tlv)) == KB_OK)
            if (tlv.type == KB_TLV_DEPENDENCY)
                KB_TRY(check_one(boot, image, &tlv));
        if (status != KB_TLV_ABSENT)
            return status;
    }
    return KB_OK;
}
