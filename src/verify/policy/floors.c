#include "storage/steady.h"
#include "verify/policy/keyring.h"
#include "verify/policy/policy.h"

/* The version and the counter were not read at the moment when they were hashed. A weak cell under
 * either could have made it too high, and a floor would stay there for ever. */
static bool is_header_sure(const struct kb_image *image)
{
    return kb_area_check_steady(&image->area, 0, sizeof image->header) == KB_OK;
}

static bool is_counter_sure(const struct kb_image *image)
{
    return is_header_sure(image) &&
           kb_area_check_steady(&image->area, image->payload_end, image->signed_end) == KB_OK;
}

/* Apart, so that it does not even share the size of a view with its caller. */
static KB_APART const struct kb_image *view_of(struct kb_boot *boot, unsigned index)
{
    return kb_image_of(boot, index);
}

/* A glitch could lead to one image's view beside another's floors. */
static inline __attribute__((always_inline)) bool is_view_of(struct kb_boot *boot, unsigned index,
                                                             const volatile struct kb_image *image)
{
    return kb_all_images(boot) == 1 || image == view_of(boot, index);
}

/* With no copy on the stack, where a skipped store could leave two the same. */
static uint32_t rank_of(const volatile struct kb_version *version)
{
    return kb_version_rank(
        &(struct kb_version){version->major, version->minor, version->revision, 0});
}

/* The rank is worked out twice, through two pointers, since one that a glitch had made too high
 * would stay for ever. */
static void raise_version(struct kb_boot *boot, unsigned index,
                          const volatile struct kb_version *version)
{
    uint32_t *floor = kb_pinned_floor(boot, &kb_state_of(boot, index)->newest_version);
    const volatile struct kb_image *image = kb_pinned(kb_image_of(boot, index));
    uint32_t rank = rank_of(version);

    if (*floor < rank &&
        (!kb_config_of(boot)->layout.state.size || is_header_sure(kb_image_of(boot, index))) &&
        rank == rank_of(&image->header.version) && is_view_of(boot, index, image) &&
        floor == &kb_state_of(boot, kb_index_afresh(boot, index))->newest_version)
        kb_state_set_floor(&boot->state, floor, rank);
}

/* Not inlined, so that no skipped branch of the loop over the images falls into a raise. */
static __attribute__((noinline)) void raise_floors_of(struct kb_boot *boot, unsigned index)
{
    const struct kb_counter *counter = kb_config_of(boot)->counter;
    /* The verdict is read through the same register, and so vouches for it. */
    const volatile struct kb_image *image = kb_pinned(kb_image_of(boot, index));
    const uint32_t wanted = image->counter;
    uint32_t floor;
    bool has_room;

    if (image->verdict != KB_ACCEPT)
        return;
    if (kb_config_of(boot)->rules)
        raise_version(boot, index, &image->header.version);
    /* The second turn mends a value that a glitch has spoilt, so the test and the raise each load
     * their own. A raise that fails is tried again at the next boot. */
    for (unsigned turn = 0; counter && turn < 2; turn++)
        if (counter->read(boot, index, &floor, &has_room) == KB_OK && floor != wanted &&
            is_counter_sure(kb_image_of(boot, index)) && image->verdict == KB_ACCEPT &&
            is_view_of(boot, index, image))
            counter->raise(boot, index, image->counter);
}

void kb_raise_floors(struct kb_boot *boot)
{
    /* A confirmation is stored first: once a floor has risen, there is no way back. */
    if (kb_state_commit(&boot->state) != KB_OK)
        return;
    KB_EACH (boot, index, ~kb_absent_images(boot)) {
        if (KB_AFRESH(kb_image_of(boot, index)->verdict) != KB_ACCEPT)
            return;
        raise_floors_of(boot, index);
    }
    if (kb_config_of(boot)->keyring)
        kb_keyring_obey(boot);
}
