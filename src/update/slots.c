#include "update/slots.h"

#include "base/bytes.h"
#include "base/try.h"
#include "image/expansion.h"
#include "storage/steady.h"
#include "storage/trailer.h"

struct copy {
    struct kb_passage passage;
    const struct kb_area *to;
    struct kb_span span;
};

static kb_status copy_from(struct kb_passage *passage, const struct kb_area *bytes)
{
    const struct copy *copy = (const struct copy *)passage;
    return kb_area_copy(copy->to, bytes, copy->span, true);
}

kb_status kb_copy_image(struct kb_boot *boot, unsigned index, enum kb_role role,
                        const struct kb_area *to, const struct kb_area *from, struct kb_span span)
{
    const struct kb_source *const *sources = kb_config_of(boot)->sources;

    if (!sources)
        return kb_area_copy(to, from, span, false);

    const struct kb_image *image =
        kb_traits_of(boot)->journals ? NULL : kb_candidate_of(boot, index);
    struct copy copy = {{boot, index, role, image, copy_from, sources}, to, span};
    return kb_pass_on(&copy.passage, from);
}

kb_status kb_check_untorn(struct kb_boot *boot, unsigned index)
{
    const struct kb_area *slot = kb_spare_slot(boot, index);
    uint32_t size = kb_candidate_of(boot, index)->size;
    struct kb_span sector;

    kb_area_sector(slot, 0, &sector);
    KB_TRY(kb_area_check_steady(slot, 0, kb_min(sector.end, size)));
    kb_area_sector(slot, slot->size - kb_trailer_depth(&kb_config_of(boot)->layout, KB_SWAP_INFO),
                   &sector);
    return kb_area_check_steady(slot, sector.start, sector.start ? size : 0);
}

/* The digest goes by the key that verified, which need not be the same at the next boot. */
uint32_t kb_fingerprint(const struct kb_boot *boot, const struct kb_image *image)
{
    const struct kb_config *config = kb_config_of(boot);

    if (config->keyring || config->stages || config->trust.key_count > 1)
        return kb_version_rank(&image->header.version) ^ image->header.version.build ^
               kb_ror32(image->signed_end, 16);
    return kb_load_le32(image->digest);
}

/* The version stands in for a fingerprint in a state that was migrated, or recalled from trailers.
 */
bool kb_is_incoming(struct kb_boot *boot, unsigned index, const struct kb_image *image)
{
    uint32_t known = kb_state_of(boot, index)->fingerprint;
    bool may_be_version =
        kb_config_of(boot)->layout.format1_size || kb_traits_of(boot)->either_slot;

    return known == kb_fingerprint(boot, image) ||
           (may_be_version && known == kb_version_rank(&image->header.version));
}

bool kb_is_previous(struct kb_boot *boot, unsigned index, const struct kb_image *image)
{
    return kb_same(image->digest, kb_state_of(boot, index)->previous, KB_IDENTITY_SIZE) ==
           KB_ACCEPT;
}

kb_status kb_installed_size(const struct kb_boot *boot, const struct kb_image *image,
                            uint32_t *size)
{
    struct kb_expansion expansion;

    *size = image->size;
    if (kb_config_of(boot)->decompresses && image->header.flags & KB_FLAGS_COMPRESSED) {
        KB_TRY(kb_expansion_open(&expansion, image));
        *size = expansion.area.size;
    }
    return KB_OK;
}
