/* The candidate is copied over the running image, with no way back. It needs no journal: the
 * request and the candidate stay until a copy that this boot made has been verified in place. */
#include "storage/area.h"
#include "storage/trailer.h"
#include "update/candidates.h"

static void resume(struct kb_boot *boot)
{
    (void)boot;
}

/* A copy that fails may have left the old image whole, so its request stays for the next boot. */
static void copy(struct kb_boot *boot, unsigned index)
{
    const struct kb_area *primary = kb_running_slot(boot, index);
    const struct kb_image *candidate = kb_image_of(boot, index);
    kb_status status =
        kb_copy_image(boot, index, primary, &candidate->area, (struct kb_span){0, candidate->size});

    if (status != KB_OK) {
        kb_tell(boot, index, KB_REFUSED, status);
        return;
    }
    kb_trailer_reset(&kb_config_of(boot)->layout, primary, KB_TRAILER_ERASED);
    boot->copied |= (uint8_t)(1U << index);
}

/* Every request goes before any header, or an interrupted set would be refused as incomplete. */
static void retire_candidates(struct kb_boot *boot)
{
    bool withdrawn = true;

    KB_EACH (boot, index, boot->copied)
        withdrawn &= kb_trailer_reset(&kb_config_of(boot)->layout, kb_idle_slot(boot, index),
                                      KB_TRAILER_ERASED) == KB_OK;
    KB_EACH (boot, index, withdrawn ? boot->copied : 0U) {
        uint32_t header = kb_slots_of(boot, index)->places[kb_record_of(boot, index)->place];
        kb_area_erase(kb_idle_slot(boot, index), header, header + 1);
    }
}

static bool change(struct kb_boot *boot)
{
    struct kb_candidates candidates;

    if (boot->copied) {
        if (boot->running == KB_OK)
            retire_candidates(boot);
        return false;
    }
    kb_read_requests(boot, &candidates);
    candidates.permanent = kb_all_images(boot);
    if (!kb_choose_candidates(boot, kb_check_secondary, &candidates))
        return kb_must_look_again(boot, &candidates);

    /* A stand-in gets a request too: a torn copy can verify once, and must still be made again. */
    KB_EACH (boot, index, candidates.chosen & ~candidates.requested)
        kb_trailer_reset(&kb_config_of(boot)->layout, kb_idle_slot(boot, index),
                         KB_TRAILER_REQUEST);
    KB_EACH (boot, index, candidates.chosen)
        copy(boot, index);
    return true;
}

const struct kb_strategy kb_overwrite = {.resume = resume, .change = change};
