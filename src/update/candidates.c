#include "update/candidates.h"

#include "base/memory.h"
#include "storage/area.h"
#include "storage/trailer.h"

void kb_place_area(const struct kb_boot *boot, unsigned index, unsigned place, struct kb_area *area)
{
    const struct kb_slots *slots = kb_slots_of(boot, index);
    *area =
        kb_area_part(&slots->slot[KB_SECONDARY], slots->places[place % KB_PLACES], slots->limit);
}

kb_status kb_check_secondary(struct kb_boot *boot, unsigned index)
{
    struct kb_area area;
    uint8_t place = 0;

    for (;; place++) {
        uint32_t magic;
        kb_place_area(boot, index, place, &area);
        if (place == KB_PLACES - 1 ||
            (kb_area_read(&area, 0, &magic, sizeof magic) == KB_OK && magic == KB_IMAGE_MAGIC))
            break;
    }
    kb_record_of(boot, index)->place = place;
    return kb_verify_idle(boot, index, &area, kb_slots_of(boot, index)->slot, KB_TO_INSTALL);
}

void kb_discard(struct kb_boot *boot, unsigned index, uint32_t start, uint32_t end)
{
    const struct kb_area *slot = kb_idle_slot(boot, index);

    if (kb_trailer_reset(&kb_config_of(boot)->layout, slot, KB_TRAILER_ERASED) == KB_OK)
        kb_area_erase(slot, start, end);
}

void kb_read_requests(struct kb_boot *boot, struct kb_candidates *candidates)
{
    const struct kb_layout *layout = &kb_config_of(boot)->layout;

    *candidates = (struct kb_candidates){0};
    KB_EACH (boot, index, kb_all_images(boot)) {
        const struct kb_area *slot = kb_idle_slot(boot, index);
        enum kb_reading magic = kb_trailer_read(layout, slot, KB_MAGIC);

        kb_record_of(boot, index)->report.fault = magic == KB_SILENT ? KB_FLASH_DEAD : KB_OK;
        if (magic == KB_SET && kb_trailer_read(layout, slot, KB_COPY_DONE) == KB_BLANK) {
            candidates->requested |= 1U << index;
            if (kb_trailer_read(layout, slot, KB_IMAGE_OK) == KB_SET)
                candidates->permanent |= 1U << index;
        }
    }
}

/* What is requested, with what has failed; then only what has failed; then everything, since the
 * stand-in for one image may need the earlier version of another. */
static unsigned next_set(struct kb_boot *boot, unsigned requested)
{
    unsigned tried = boot->sets_tried | 1U; /* the empty set */
    unsigned set = boot->failed | requested;

    if (tried >> set & 1)
        set = boot->failed;
    if (tried >> set & 1 && boot->running != KB_OK)
        set = kb_all_images(boot);
    boot->sets_tried = (uint16_t)(tried | 1U << set);
    return tried >> set & 1 ? 0 : set;
}

static kb_status check_one(struct kb_boot *boot, unsigned index, kb_candidate_check *check)
{
    struct kb_record *record = kb_record_of(boot, index);
    const struct kb_image *image = kb_image_of(boot, index);

    /* The view is still that of the running image. */
    record->outgoing_size = boot->failed >> index & 1 ? 0 : image->size;
    memcpy(record->previous, image->digest, sizeof record->previous);
    kb_status status = check(boot, index);
    record->incoming_size = image->size;
    return status;
}

bool kb_choose_candidates(struct kb_boot *boot, kb_candidate_check *check,
                          struct kb_candidates *candidates)
{
    struct kb_snapshot *now = &boot->state.now;
    kb_status reasons[KB_IMAGES_MAX];
    kb_status of_set = KB_OK;
    bool flash_answers = true;

    if (boot->running == KB_OK && now->phase != KB_IDLE)
        return false;
    unsigned chosen = candidates->chosen = next_set(boot, candidates->requested);
    if (!chosen)
        return false;
    KB_EACH (boot, index, chosen) {
        reasons[index] = check_one(boot, index, check);
        if (reasons[index] != KB_OK)
            of_set = KB_COMPANION;
        flash_answers &= reasons[index] != KB_FLASH_DEAD;
    }
    if (of_set == KB_OK)
        of_set = kb_verify_set(boot);
    if (of_set != KB_OK && boot->running != KB_OK)
        return false;

    KB_EACH (boot, index, chosen) {
        const struct kb_header *header = &kb_image_of(boot, index)->header;
        kb_record_of(boot, index)->report.version =
            /* NOLINTNEXTLINE(clang-analyzer-core.Undefined*): set above, for the same images */
            reasons[index] == KB_NO_IMAGE ? (struct kb_version){0} : header->version;
        if (of_set != KB_OK)
            kb_tell(boot, index, KB_REFUSED, reasons[index] != KB_OK ? reasons[index] : of_set);
        else if (candidates->requested >> index & 1)
            kb_tell(boot, index, kb_needs_trial(candidates) ? KB_ON_TRIAL : KB_INSTALLED, KB_OK);
        else
            kb_tell(boot, index, KB_FELL_BACK, boot->running);
    }
    if (of_set == KB_OK) {
        now->changed = (uint8_t)chosen;
        now->step = 0;
        return true;
    }
    kb_state_commit(&boot->state); /* the reason outlasts the evidence */
    KB_EACH (boot, index, flash_answers ? chosen : 0)
        kb_discard(boot, index, 0, kb_idle_slot(boot, index)->size);
    return false;
}
