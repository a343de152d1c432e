/* Swap with no scratch sector. The outgoing image is parked in the secondary slot at a distance
 * from the incoming one, so each sector that is written holds only bytes that have been moved
 * already. A revert is the same swap with the two places exchanged. */
#include "update/swap.h"

#include "base/try.h"
#include "storage/area.h"
#include "storage/trailer.h"
#include "update/candidates.h"

/* One image's move, a sector of its destination at a time. */
struct move {
    const struct kb_area *to, *from;
    uint32_t size;
    struct kb_span sector; /* the next to be written; empty at the end */
};

static void seek(struct move *move, uint32_t offset)
{
    move->sector.end = 0;
    if (offset < move->size)
        kb_area_sector(move->to, offset, &move->sector);
}

/* The order depends on the record alone, so a resumed swap counts its way back to where it was.
 * `passed` is the number of steps before this one. */
static kb_status step(struct kb_boot *boot, unsigned index, const struct move *move,
                      uint32_t passed)
{
    struct kb_span bytes = {move->sector.start, kb_min(move->sector.end, move->size)};

    if (passed < boot->state.now.step)
        return KB_OK;
    KB_TRY(kb_copy_image(boot, index, move->to, move->from, bytes));
    return kb_state_advance(&boot->state);
}

/* Parking below the incoming image goes upwards, and parking above it downwards. A primary sector
 * is written as soon as all its bytes are parked. */
static kb_status exchange(struct kb_boot *boot, unsigned index, uint32_t *passed)
{
    const struct kb_differences *differences = kb_config_of(boot)->strategy->differences;
    const struct kb_record *record = kb_record_of(boot, index);
    const struct kb_area *primary = kb_slots_of(boot, index)->slot;
    uint32_t limit = kb_slots_of(boot, index)->limit;
    struct kb_area incoming;
    struct kb_area parked;

    kb_place_area(boot, index, record->place, &incoming);
    kb_place_area(boot, index, record->place ^ 2U, &parked);
    bool upwards = parked.address < incoming.address;
    struct move install = {
        .to = primary, .from = &incoming, .size = kb_min(record->incoming_size, limit)};
    struct move park = {
        .to = &parked, .from = primary, .size = kb_min(record->outgoing_size, limit)};
    seek(&install, upwards ? 0 : install.size - 1);
    seek(&park, upwards ? 0 : park.size - 1);

    while (install.sector.end || park.sector.end) {
        bool is_parked = upwards ? park.sector.start >= install.sector.end
                                 : park.sector.end <= install.sector.start;
        struct move *move =
            !park.sector.end || (install.sector.end && is_parked) ? &install : &park;
        if (!differences || !differences->is_equal(boot, index, move->sector.start))
            KB_TRY(step(boot, index, move, (*passed)++));
        seek(move, upwards ? move->sector.end : move->sector.start - 1);
    }
    return KB_OK;
}

/* TLVs are parked as they are. One that was made longer after its check would take with it what is
 * left of a longer image's plaintext. */
static kb_status erase_remains(const struct kb_slots *slots, const struct kb_record *record)
{
    uint32_t top = slots->limit - 1; /* which a size of 0 also gives, below */
    struct kb_span last;

    kb_area_sector(&slots->slot[KB_PRIMARY], kb_min(record->incoming_size - 1, top), &last);
    return kb_area_erase(&slots->slot[KB_PRIMARY], last.end,
                         kb_min(record->outgoing_size - 1, top) + 1);
}

/* These need no steps of their own: doing them again does no harm. */
static kb_status tidy(struct kb_boot *boot, unsigned index)
{
    const struct kb_layout *layout = &kb_config_of(boot)->layout;
    const struct kb_slots *slots = kb_slots_of(boot, index);
    const struct kb_record *record = kb_record_of(boot, index);
    unsigned place = record->place % KB_PLACES;
    uint32_t left_behind = slots->places[place];

    if (kb_idle_form_of(boot) && erase_remains(slots, record) == KB_FLASH_DEAD)
        return KB_FLASH_DEAD;
    /* A header below the parked image would be taken for the start of the slot's contents. */
    if (record->outgoing_size && left_behind < slots->places[place ^ 2] &&
        kb_area_erase(&slots->slot[KB_SECONDARY], left_behind, left_behind + 1) == KB_FLASH_DEAD)
        return KB_FLASH_DEAD;
    if (boot->state.now.phase == KB_SWAP_FOR_GOOD)
        kb_trailer_reset(layout, &slots->slot[KB_PRIMARY], KB_TRAILER_CONFIRMED);
    return kb_trailer_reset(layout, &slots->slot[KB_SECONDARY], KB_TRAILER_ERASED);
}

/* Carries the swap that the state describes as far as the flash allows. */
static void run(struct kb_boot *boot)
{
    struct kb_snapshot *now = &boot->state.now;
    uint32_t passed = 0;

    /* On resuming too: the last mark may be torn, and read differently at the next boot. */
    if (kb_state_save(&boot->state) != KB_OK) {
        kb_state_load(&boot->state, &kb_config_of(boot)->layout);
        return;
    }
    KB_EACH (boot, index, now->changed)
        if (exchange(boot, index, &passed) != KB_OK)
            return;
    KB_EACH (boot, index, now->changed)
        if (tidy(boot, index) == KB_FLASH_DEAD)
            return;
    now->phase = now->phase == KB_SWAP_FOR_TRIAL ? KB_TRIAL : KB_IDLE;
    now->step = 0;
    boot->sets_tried = 0; /* the idle slots hold other images now */
}

static kb_status check_parked(struct kb_boot *boot, unsigned index)
{
    struct kb_area parked;
    kb_place_area(boot, index, kb_record_of(boot, index)->place ^ 2U, &parked);
    return kb_verify_idle(boot, index, &parked, kb_slots_of(boot, index)->slot, KB_TO_KEEP);
}

static void revert(struct kb_boot *boot, kb_status reason)
{
    const struct kb_differences *differences = kb_config_of(boot)->strategy->differences;

    if (!kb_trial_can_revert(boot, differences ? differences->check_previous : check_parked,
                             reason))
        return;
    KB_EACH (boot, index, boot->state.now.changed) {
        struct kb_record *record = kb_record_of(boot, index);
        uint32_t abandoned = record->incoming_size;
        record->incoming_size = record->outgoing_size;
        record->outgoing_size = abandoned;
        record->place ^= 2;
    }
    boot->state.now.phase = KB_SWAP_FOR_GOOD;
    boot->state.now.step = 0;
    run(boot);
}

void kb_swap_resume(struct kb_boot *boot)
{
    if (boot->state.now.phase > KB_TRIAL)
        run(boot);
    else if (kb_trial_review(boot))
        revert(boot, KB_NOT_CONFIRMED);
}

bool kb_swap_change(struct kb_boot *boot)
{
    const struct kb_differences *differences = kb_config_of(boot)->strategy->differences;
    const struct kb_idle_form *form = kb_idle_form_of(boot);
    struct kb_candidates candidates;

    kb_read_requests(boot, &candidates);
    if (boot->state.now.phase > KB_TRIAL) /* stopped by a dead flash; the next boot goes on */
        return false;
    if (boot->running != KB_OK && kb_trial_may_revert(boot)) {
        revert(boot, boot->running);
        return true;
    }
    if (!kb_choose_candidates(boot, kb_check_secondary, &candidates))
        return kb_must_look_again(boot, &candidates);

    KB_EACH (boot, index, differences ? candidates.chosen : 0)
        differences->compare(boot, index);
    KB_EACH (boot, index, form ? candidates.chosen : 0) {
        if (form->begin(boot, index) != KB_OK) { /* the request stays, for the next boot */
            kb_state_load(&boot->state, &kb_config_of(boot)->layout);
            return true;
        }
    }
    boot->state.now.phase = kb_needs_trial(&candidates) ? KB_SWAP_FOR_TRIAL : KB_SWAP_FOR_GOOD;
    run(boot);
    return true;
}

const struct kb_strategy kb_swap = {.resume = kb_swap_resume, .change = kb_swap_change};
