/* Overwrite and RAM load: the source stays whole, so its key record can be opened at any time. */
#include "base/memory.h"
#include "decrypt/view.h"

static kb_status find_veil(struct kb_boot *boot, unsigned index, struct kb_veil *veil)
{
    return kb_veil_from_record(boot, kb_image_of(boot, index), veil);
}

static kb_status verify(struct kb_boot *boot, unsigned index, const struct kb_area *area,
                        const struct kb_area *home, enum kb_purpose purpose)
{
    return kb_verify_through(boot, index, area, home, purpose, find_veil);
}

/* The image that was last opened is the one in `from`. */
static kb_status copy(struct kb_boot *boot, unsigned index, const struct kb_area *to,
                      const struct kb_area *from, struct kb_span span)
{
    struct kb_veil veil;

    kb_status status = find_veil(boot, index, &veil);
    if (status == KB_OK)
        status = kb_copy_through(boot, &veil, to, from, span);
    kb_wipe(&veil, sizeof veil);
    return status;
}

const struct kb_idle_form kb_decrypt_copies = {.verify = verify, .copy = copy};
