/* Either slot can run. The state area says which one does; without one, or before its first use,
 * the trailers do, as in MCUboot's direct-XIP mode with revert. */
#include "update/direct.h"

#include "base/try.h"
#include "storage/area.h"
#include "storage/trailer.h"
#include "update/candidates.h"
#include "update/trial.h"

/* A slot's claim to be the one that runs, the weakest first. */
enum standing { EMPTY, TRIED, REQUESTED, UNMARKED, CONFIRMED };

/* Headers are not yet authentic here. They only set the order in which slots are verified. */
static enum standing standing_of(const struct kb_boot *boot, const struct kb_area *slot,
                                 struct kb_version *version)
{
    const struct kb_layout *layout = &kb_config_of(boot)->layout;
    struct kb_header header;

    *version = (struct kb_version){0};
    if (kb_area_read(slot, 0, &header, sizeof header) != KB_OK || header.magic != KB_IMAGE_MAGIC)
        return EMPTY;
    *version = header.version;
    if (kb_trailer_read(layout, slot, KB_MAGIC) != KB_SET)
        return UNMARKED;
    if (kb_trailer_read(layout, slot, KB_IMAGE_OK) == KB_SET)
        return CONFIRMED;
    return kb_trailer_read(layout, slot, KB_COPY_DONE) == KB_BLANK ? REQUESTED : TRIED;
}

/* Takes the slot with the better standing; of two confirmed, the higher version; else the first. */
static void recall(struct kb_boot *boot, unsigned index)
{
    const struct kb_area *slots = kb_slots_of(boot, index)->slot;
    struct kb_record *record = kb_record_of(boot, index);
    struct kb_version versions[2];
    enum standing first = standing_of(boot, &slots[0], &versions[0]);
    enum standing second = standing_of(boot, &slots[1], &versions[1]);

    record->slot =
        second > first || (second == CONFIRMED && first == CONFIRMED &&
                           kb_version_rank(&versions[1]) > kb_version_rank(&versions[0]));
    record->slot_known = true;

    enum standing best = record->slot ? second : first;
    if (best == REQUESTED || best == TRIED) {
        boot->state.now.phase = KB_TRIAL;
        boot->state.now.changed |= (uint8_t)(1U << index);
        record->report.version = versions[record->slot];
        kb_tell(boot, index, KB_ON_TRIAL, KB_OK);
    }
}

static kb_status verify_idle(struct kb_boot *boot, unsigned index, enum kb_purpose purpose)
{
    const struct kb_area *slot = kb_idle_slot(boot, index);
    const struct kb_area *window = &kb_slots_of(boot, index)->window;
    const struct kb_strategy *strategy = kb_config_of(boot)->strategy;

    kb_status status = kb_verify_idle(boot, index, slot, strategy->place ? window : slot, purpose);
    kb_image_of(boot, index)->verdict = KB_REFUSE; /* a glitch that strays here must not start it */
    KB_TRY(status);
    return strategy->fits ? strategy->fits(boot, index, window) : KB_OK;
}

static kb_status check_previous(struct kb_boot *boot, unsigned index)
{
    return verify_idle(boot, index, KB_TO_KEEP);
}

kb_status kb_direct_check_candidate(struct kb_boot *boot, unsigned index)
{
    const struct kb_version *version = &kb_image_of(boot, index)->header.version;
    uint32_t running = kb_version_rank(version);

    KB_TRY(verify_idle(boot, index, KB_TO_INSTALL));
    return boot->running == KB_OK && kb_version_rank(version) <= running ? KB_NOT_NEWER : KB_OK;
}

static void switch_slots(struct kb_boot *boot, enum kb_phase phase)
{
    KB_EACH (boot, index, boot->state.now.changed)
        kb_record_of(boot, index)->slot ^= 1;
    boot->state.now.phase = (uint8_t)phase;
}

static void revert(struct kb_boot *boot, kb_status reason)
{
    if (kb_trial_can_revert(boot, check_previous, reason))
        switch_slots(boot, KB_IDLE);
}

void kb_direct_resume(struct kb_boot *boot)
{
    KB_EACH (boot, index, kb_all_images(boot))
        if (!kb_record_of(boot, index)->slot_known)
            recall(boot, index);
    if (kb_trial_review(boot))
        revert(boot, KB_NOT_CONFIRMED);
}

/* The header goes first: a half-erased trailer could read as a new request. */
static void abandon(struct kb_boot *boot, unsigned index, const struct kb_version *version)
{
    struct kb_report *report = &kb_record_of(boot, index)->report;

    if (report->outcome == KB_NO_UPDATE) {
        report->version = *version;
        kb_tell(boot, index, KB_REVERTED, KB_NOT_CONFIRMED);
    }
    if (kb_state_commit(&boot->state) == KB_OK &&
        kb_area_erase(kb_idle_slot(boot, index), 0, 1) == KB_OK)
        kb_discard(boot, index, 0, 0);
}

static void survey_idle_slots(struct kb_boot *boot, struct kb_candidates *candidates)
{
    KB_EACH (boot, index, kb_all_images(boot)) {
        struct kb_version version;
        enum standing standing = standing_of(boot, kb_idle_slot(boot, index), &version);
        uint32_t running = kb_version_rank(&kb_image_of(boot, index)->header.version);

        if (standing == CONFIRMED) {
            candidates->permanent |= 1U << index;
            /* An earlier permanent update keeps the look of a request. */
            if (boot->running != KB_OK || kb_version_rank(&version) <= running)
                candidates->requested &= ~(1U << index);
        } else if (standing == TRIED && boot->running == KB_OK &&
                   boot->state.now.phase == KB_IDLE) {
            abandon(boot, index, &version);
        }
    }
}

bool kb_direct_change(struct kb_boot *boot)
{
    struct kb_candidates candidates;

    if (boot->running != KB_OK && kb_trial_may_revert(boot)) {
        revert(boot, boot->running);
        return true;
    }
    kb_read_requests(boot, &candidates);
    survey_idle_slots(boot, &candidates);
    if (!kb_choose_candidates(boot, kb_direct_check_candidate, &candidates))
        return kb_must_look_again(boot, &candidates);

    switch_slots(boot, kb_needs_trial(&candidates) ? KB_TRIAL : KB_IDLE);
    return true;
}

const struct kb_strategy kb_direct = {.resume = kb_direct_resume, .change = kb_direct_change};
