/* Carries the ledger past a boot. Nothing here objects to anything. */
#include "torture/judged.h"

static void raise_floors(struct boot *boot, unsigned index)
{
    struct account *image = &boot->ledger->images[index];
    const struct release *release = release_of(boot->oracle, image->running.release);

    ledger_allow_floor(boot->oracle, index, image->running.release);
    if (image->counter.low < release->counter && !boot->seen->images[index].otp_is_short)
        image->counter.low = release->counter;
    if (image->version.low < rank_of(boot->oracle, image->running.release))
        image->version.low = (uint16_t)(release->version << 8); /* the build need not count */
}

void carry_new_trial(struct ledger *ledger, unsigned images, certainty confirmed)
{
    ledger->trial = (uint8_t)images;
    ledger->confirmed = confirmed;
    ledger->unsure = ledger->shaky = false;
    ledger->trial_boots = ledger->waiting_boots = 0;
}

void carry_confirmation(struct boot *boot)
{
    carry_new_trial(boot->ledger, 0, NO);
    for (unsigned i = 0; i < boot->images; i++) {
        raise_floors(boot, i);
        if (!boot->oracle->terms->parks_whole)
            doubt(&boot->ledger->images[i].parked.whole);
    }
}

void carry_request_gone(struct account *image)
{
    image->staged = (struct copy){0};
    image->requested = image->permanent = NO;
    image->asks_for_any = false;
}

void carry_rejection(struct boot *boot, unsigned index, struct copy copy)
{
    boot->ledger->images[index].parked = copy;
    boot->ledger->marks[copy.release] |= MARK_ONCE_REJECTED;
    /* Without a state area, only an erase that was finished keeps it away. */
    if (boot->oracle->terms->has_state || !boot->ledger->was_cut)
        boot->ledger->marks[copy.release] |= MARK_REJECTED;
}

void carry_on_from_sighting(struct boot *boot)
{
    struct ledger *ledger = boot->ledger;
    bool all_new = !(rests_on_trailers(boot->oracle->terms) && ledger->was_cut);

    for (unsigned i = 0; i < boot->images; i++) {
        struct account *image = &ledger->images[i];
        uint8_t release = boot->seen->images[i].release;
        image->installed_from = PLACE_UNKNOWN;
        all_new &= image->probed ? image->probe_wins : !release;
        if (image->permanent || !boot->oracle->terms->has_trials) {
            ledger_allow_floor(boot->oracle, i, release);
            ledger_allow_floor(boot->oracle, i, image->staged.release);
        }
        if (release != image->running.release) {
            if (may_be_on_trial(ledger) && boot->seen->images[i].report.outcome == KB_REVERTED)
                ledger->marks[image->running.release] |= MARK_ONCE_REJECTED;
            image->running.is_weak |= image->parked.is_weak && image->probed;
            image->parked = image->running;
            image->running = (struct copy){release, MAYBE, !release && image->parked.is_weak};
            if (release == image->staged.release && !image->probed)
                carry_request_gone(image);
        } else if (image->running.whole == NO || ledger->was_cut) {
            image->running.whole = MAYBE;
        }
        oracle_secondary_touched(boot->oracle, i);
    }
    carry_new_trial(ledger, 0, NO);
    ledger->unsure = boot->oracle->terms->has_trials;
    ledger->shaky = !boot->oracle->terms->has_state && !all_new;
    if (all_new)
        carry_confirmation(boot);
}

void carry_past_boot(struct boot *boot)
{
    struct ledger *ledger = boot->ledger;

    ledger->at_rest = !may_be_on_trial(ledger) && !boot->seen->has_weak_cells;
    if (boot->oracle->terms->is_sealed && boot->seen->wrote) /* a new seal may have erased others */
        ledger->at_rest = false;
    for (unsigned i = 0; i < boot->images; i++) {
        struct account *image = &ledger->images[i];
        const struct sighted *seen = &boot->seen->images[i];
        if (seen->release) /* an optional image with a weak cell comes and goes */
            image->running.is_weak = seen->weak;
        image->running.whole = image->running.is_weak ? MAYBE : YES;
        if (image->slot != seen->slot)
            image->unmarked =
                seen->request_is_gone || seen->is_marked ? NO_RELEASE : image->parked.release;
        image->had_magic = !seen->request_is_gone;
        if (seen->release)
            image->last_started = seen->release;
        image->slot = seen->slot;
        image->probed = image->probe_wins = false;
        if (image->requested == MAYBE) {
            if (image->permanent)
                ledger_allow_floor(boot->oracle, i, image->staged.release);
            image->staged.whole = MAYBE; /* it may have been refused, and erased */
            doubt(&image->parked.whole);
            image->requested = seen->request_is_gone && !boot->oracle->terms->unasked ? NO : MAYBE;
        }
        if (!image->requested)
            image->permanent = image->asks_for_any = NO;
        ledger->at_rest &= !image->requested;
        ledger->marks[seen->release] |= MARK_PLACED;
    }
    ledger_doubt_unrequested(boot->oracle);
    if (ledger->trial && ledger->trial_boots < boot->oracle->terms->trial_boots)
        ledger->trial_boots++;
    if (!ledger->trial || ledger->trial_boots == boot->oracle->terms->trial_boots)
        ledger->lost_boots = 0;
    ledger->shaky |= ledger->confirmed == MAYBE && !boot->oracle->terms->has_state;
    ledger->was_cut = false;
}
