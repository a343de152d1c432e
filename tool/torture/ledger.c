/* How the acts of the application and of the world change what the oracle believes. */
#include "torture/ledger.h"

#include <stdarg.h>
#include <stdio.h>

const char *const rule_texts[RULES] = {
    [RULE_STARTS] = "rule 1, a permitted image that was whole starts",
    [RULE_REQUESTED] = "rule 2, only the requested image is installed",
    [RULE_TOGETHER] = "rule 3, the images of an update go together",
    [RULE_PLACE] = "rule 4, an image runs only where it was made for",
    [RULE_FLOOR] = "rule 5, floors hold, and only a confirmation raises them",
    [RULE_KEEPS] = "rule 6, nothing good is given up, and nothing rejected returns",
    [RULE_TAKES] = "rule 7, a good update is taken",
    [RULE_REPORTS] = "rule 8, every request ends in a report",
    [RULE_QUIET] = "rule 9, a settled device writes nothing",
    [RULE_FLASH] = "the contract of the flash driver",
};

void oracle_object(struct oracle *oracle, enum rule rule, const char *format, ...)
{
    if (oracle->broken)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(oracle->finding, sizeof oracle->finding, format, arguments);
    va_end(arguments);
    oracle->broken = rule;
}

void ledger_allow_floor(struct oracle *oracle, unsigned index, unsigned number)
{
    struct account *image = &oracle->ledger.images[index];
    const struct release *release = release_of(oracle, number);

    if (image->counter.high < release->counter)
        image->counter.high = release->counter;
    if (image->version.high < rank_of(oracle, number))
        image->version.high = rank_of(oracle, number);
}

static void lose_track(struct ledger *ledger)
{
    ledger->unsure = ledger->shaky = true;
    ledger->trial = 0;
}

void oracle_disturbed(struct oracle *oracle)
{
    oracle->ledger.at_rest = false;
    oracle->ledger.writing_boots = 0;
}

void oracle_secondary_touched(struct oracle *oracle, unsigned index)
{
    struct account *image = &oracle->ledger.images[index];

    doubt(&image->parked.whole);
    doubt(&image->staged.whole);
    doubt(&image->requested);
    doubt(&image->permanent);
    oracle_disturbed(oracle);
}

/* A torn erase can leave the magic of a displaced image's trailer, and take its copy_done. That
 * request is refused, which matters only to its companions. */
void oracle_secondary_erasing(struct oracle *oracle, unsigned index)
{
    struct account *image = &oracle->ledger.images[index];

    oracle_secondary_touched(oracle, index);
    if (oracle->terms->either_slot && oracle->terms->images > 1 && image->had_magic)
        image->requested = MAYBE;
}

void oracle_secondary_erased(struct oracle *oracle, unsigned index)
{
    struct account *image = &oracle->ledger.images[index];

    image->parked.whole = NO;
    image->staged = (struct copy){0};
    image->requested = image->permanent = NO;
    image->asks_for_any = false;
}

void oracle_downloading(struct oracle *oracle, unsigned index, uint8_t release)
{
    struct account *image = &oracle->ledger.images[index];
    uint8_t *marks = &oracle->ledger.marks[release];

    image->is_resent = *marks >> index & 1;
    *marks = (uint8_t)((*marks | 1U << index) & ~(unsigned)MARK_REJECTED);
    oracle_secondary_erasing(oracle, index);
    if (oracle->terms->unasked) { /* a download that is cut asks too, and may even be whole */
        image->requested = image->permanent = MAYBE;
        image->asks_for_any = true;
    }
    /* Without a state area, nothing tells the way back from an older image in its place. */
    if (rests_on_trailers(oracle->terms) && oracle->ledger.confirmed != YES &&
        oracle->ledger.trial && rank_of(oracle, release) < rank_of(oracle, image->running.release))
        lose_track(&oracle->ledger);
}

void oracle_staged(struct oracle *oracle, unsigned index, uint8_t release, certainty whole,
                   enum place place)
{
    struct account *image = &oracle->ledger.images[index];

    image->staged = (struct copy){.release = release, .whole = whole};
    image->staged_at = (uint8_t)place;
    image->requested = image->permanent = NO;
    image->asks_for_any = false;
    if (oracle->terms->unasked && release_of(oracle, release)->flaw != FLAW_JUNK &&
        rank_of(oracle, release) > rank_of(oracle, image->running.release)) {
        image->staged.whole = whole == YES ? YES : MAYBE;
        image->requested = image->permanent = image->staged.whole;
    }
}

void oracle_requested(struct oracle *oracle, unsigned index, bool permanent, certainty done)
{
    struct ledger *ledger = &oracle->ledger;
    struct account *image = &ledger->images[index];

    /* With no download to go by, the application asks for whatever the slot may still hold. */
    if (!image->staged.release || image->staged.whole == MAYBE) {
        image->asks_for_any = true;
        doubt(&image->parked.whole);
        doubt(&done);
        for (size_t number = 0; number < RELEASES_MAX; number++)
            if (ledger->marks[number] >> index & 1)
                ledger->marks[number] &= (uint8_t)~MARK_REJECTED;
    }
    /* The slot may look as it did before, or as if only the displaced image had been spoilt. */
    if (image->unmarked && permanent &&
        (release_of(oracle, image->staged.release)->flaw == FLAW_JUNK ||
         (image->staged.release == image->unmarked &&
          rank_of(oracle, image->unmarked) <= rank_of(oracle, image->running.release))))
        doubt(&done);
    image->requested = done;
    /* Whether a later request takes back the permanence of an earlier one is left open. */
    image->permanent = permanent ? done : lesser(image->permanent, MAYBE);
    oracle_disturbed(oracle);
}

void oracle_confirmed(struct oracle *oracle, certainty done)
{
    struct ledger *ledger = &oracle->ledger;

    oracle_disturbed(oracle);
    if (!may_be_on_trial(ledger))
        return;
    for (unsigned i = 0; i < oracle->terms->images; i++) {
        const struct account *image = &ledger->images[i];
        ledger_allow_floor(oracle, i,
                           (image->running.release ? image->running : image->parked).release);
    }
    if (ledger->confirmed < done)
        ledger->confirmed = ledger->shaky ? MAYBE : done;
}

void oracle_own_trailer_erased(struct oracle *oracle)
{
    struct ledger *ledger = &oracle->ledger;

    doubt(&ledger->confirmed);
    oracle_disturbed(oracle);
    /* Without a state area, that trailer is all that says which image runs, and whether on trial.
     */
    if (rests_on_trailers(oracle->terms))
        lose_track(ledger);
}

void oracle_staging_refused(struct oracle *oracle, kb_status status)
{
    const struct ledger *ledger = &oracle->ledger;

    if (!may_be_on_trial(ledger) || ledger->confirmed == YES || ledger->stranded)
        oracle_object(oracle, RULE_TAKES, "staging is refused with no way back to protect: %s",
                      kb_status_text(status));
}

void oracle_probed(struct oracle *oracle, unsigned index, uint8_t release, bool half_done)
{
    const struct terms *terms = oracle->terms;
    struct account *image = &oracle->ledger.images[index];

    /* A request that nothing has acted on yet still stands, and so does the other slot's image. */
    if (terms->either_slot)
        image->probe_wins = !image->version.high && !image->staged.release &&
                            !image->last_started && !image->parked.release;
    else
        image->probe_wins = image->requested == NO || (terms->swaps && half_done);
    oracle_secondary_touched(oracle, index);
    if (terms->either_slot &&
        !image->probe_wins) { /* in the secondary slot, its trailer is a request */
        image->requested = image->permanent = MAYBE;
        image->asks_for_any = true;
        image->parked.is_weak |= image->running.is_weak;
    }
    image->running = (struct copy){.release = release, .whole = YES};
    image->probed = true;
    oracle->ledger.marks[release] |= (uint8_t)(1U << index | MARK_PLACED);
    ledger_allow_floor(oracle, index, release);
}

void oracle_decayed(struct oracle *oracle, unsigned index, struct copy *copy, certainty whole)
{
    struct account *image = &oracle->ledger.images[index];

    copy->whole = lesser(copy->whole, whole);
    copy->is_weak |= whole == MAYBE;
    if (!oracle->terms->parks_whole || copy != &image->running)
        doubt(&image->parked.whole); /* they may share a sector */
    oracle_disturbed(oracle);
}

void ledger_doubt_unrequested(struct oracle *oracle)
{
    for (unsigned i = 0; oracle->terms->erases_unrequested && i < oracle->terms->images; i++) {
        struct account *image = &oracle->ledger.images[i];

        if (image->requested != YES || (rests_on_trailers(oracle->terms) && oracle->ledger.was_cut))
            image->staged.whole = image->staged.release ? MAYBE : NO;
    }
}

/* An overwrite gives a download a request before it copies it over an image that has failed. */
static void allow_requests_of_stand_ins(struct oracle *oracle)
{
    struct account *images = oracle->ledger.images;
    bool intact = true;

    for (unsigned i = 0; i < oracle->terms->images; i++)
        intact &= images[i].running.whole == YES && !images[i].probed;
    for (unsigned i = 0; !intact && i < oracle->terms->images; i++)
        if (images[i].staged.release && !images[i].requested)
            images[i].requested = MAYBE;
}

void oracle_boot_cut(struct oracle *oracle, bool may_have_started)
{
    struct ledger *ledger = &oracle->ledger;

    ledger->was_cut = true;
    ledger_doubt_unrequested(oracle);
    if (oracle->terms->overwrites)
        allow_requests_of_stand_ins(oracle);
    if (rests_on_trailers(oracle->terms)) /* a torn trailer may have lost its flag */
        doubt(&ledger->images[0].permanent);
    if (may_have_started && ledger->lost_boots < oracle->terms->trial_boots)
        ledger->lost_boots++;
    oracle_disturbed(oracle);
}
