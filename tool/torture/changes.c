/* Judges what a boot has installed, reverted or left waiting, and how it reports that. */
#include "torture/judged.h"

static bool reports(const struct boot *boot, unsigned index, enum kb_outcome outcome,
                    unsigned number)
{
    const struct kb_report *report = &boot->seen->images[index].report;
    const struct release *release = release_of(boot->oracle, number);
    bool has_cause = report->reason || outcome == KB_ON_TRIAL || outcome == KB_INSTALLED;

    return report->outcome == outcome && has_cause &&
           (release->flaw == FLAW_JUNK ||
            (report->version.major == release->version && report->version.build == number));
}

/* Without a state area, a report lasts only as long as the boot that made it. */
static bool may_lack_report(const struct boot *boot)
{
    const struct terms *terms = boot->oracle->terms;
    return !terms->has_reports ||
           (!terms->has_state && (terms->unasked || boot->ledger->was_cut || boot->ledger->shaky));
}

static void expect_report(struct boot *boot, unsigned index, bool is_there, const char *fate,
                          unsigned number)
{
    const struct kb_report *report = &boot->seen->images[index].report;

    if (!is_there && !may_lack_report(boot))
        oracle_object(boot->oracle, RULE_REPORTS, "%s %s, and image %u reports %u.0.0+%u, %s (%s)",
                      name_of(boot, number), fate, index, report->version.major,
                      report->version.build, kb_outcome_text(report->outcome),
                      kb_status_name(report->reason));
}

/* For the next boot, after a wrong reading; or for the end of a trial. */
static bool may_wait(const struct boot *boot, unsigned index)
{
    const struct ledger *ledger = boot->ledger;
    const struct terms *terms = boot->oracle->terms;

    if (boot->seen->misread && (terms->has_state || !ledger->was_cut) &&
        !boot->seen->images[index].request_is_gone)
        return true;
    return may_be_on_trial(ledger) && !may_lack_report(boot) &&
           ledger->waiting_boots <= terms->trial_boots;
}

static bool set_may_be_torn(const struct boot *boot)
{
    for (unsigned i = 0; i < boot->images; i++) {
        const struct account *image = &boot->ledger->images[i];
        if (image->requested && (image->staged.whole == MAYBE || image->asks_for_any))
            return true;
    }
    return false;
}

/* The image that ran before still does, though another was surely requested. */
static void judge_request_left(struct boot *boot, unsigned index, certainty acceptable,
                               bool for_good)
{
    struct ledger *ledger = boot->ledger;
    struct account *image = &ledger->images[index];
    uint8_t staged = image->staged.release;
    bool guards_way_back = may_be_on_trial(ledger) && expect_way_back(boot->oracle) != NO;
    bool may_be_over = !for_good && ledger->lost_boots >= boot->oracle->terms->trial_boots;

    /* A set with a torn image in it may pass once, and fail where it runs. */
    if (reports(boot, index, KB_REVERTED, staged) && (may_be_over || set_may_be_torn(boot))) {
        carry_rejection(boot, index, image->staged);
        image->installed_from = image->staged_at;
    } else if (reports(boot, index, KB_REFUSED, staged)) {
        if (acceptable == YES && !guards_way_back)
            oracle_object(boot->oracle, RULE_TAKES, "%s is refused: %s", name_of(boot, staged),
                          kb_status_text(boot->seen->images[index].report.reason));
    } else if (may_wait(boot, index)) {
        return;
    } else if (acceptable == YES && !guards_way_back &&
               !(may_lack_report(boot) &&
                 (may_be_on_trial(ledger) ||
                  (ledger->was_cut && !boot->oracle->terms->overwrites)))) {
        oracle_object(boot->oracle, RULE_TAKES, "%s was requested, and is not installed",
                      name_of(boot, staged));
    } else if (may_lack_report(boot)) {
        oracle_secondary_touched(boot->oracle, index);
        return;
    } else {
        expect_report(boot, index, false, "was requested and not installed", staged);
    }
    carry_request_gone(image);
    doubt(&image->parked.whole);
}

static void judge_requests_left(struct boot *boot, certainty acceptable)
{
    bool waits = false, for_good = true;

    for (unsigned i = 0; i < boot->images; i++)
        for_good &= !boot->ledger->images[i].requested || boot->ledger->images[i].permanent == YES;
    for (unsigned i = 0; i < boot->images; i++) {
        if (boot->ledger->images[i].requested == YES)
            judge_request_left(boot, i, acceptable, for_good);
        waits |= boot->ledger->images[i].requested == YES;
    }
    boot->ledger->waiting_boots = waits ? boot->ledger->waiting_boots + 1 : 0;
}

static void judge_stay(struct boot *boot)
{
    struct ledger *ledger = boot->ledger;
    const struct terms *terms = boot->oracle->terms;

    judge_requests_left(boot, expect_update(boot->oracle, boot->seen));
    if (!ledger->trial)
        return;
    unsigned first = (unsigned)__builtin_ctz(ledger->trial);
    uint8_t running = ledger->images[first].running.release;
    if (ledger->confirmed == MAYBE && terms->has_state &&
        reports(boot, first, KB_INSTALLED, running)) {
        carry_confirmation(boot);
    } else if (ledger->confirmed == NO && ledger->trial_boots >= terms->trial_boots) {
        if (expect_way_back(boot->oracle) == YES)
            oracle_object(boot->oracle, RULE_FLOOR, "%s stays, though it was never confirmed",
                          name_of(boot, running));
        ledger->stranded = true;
    }
}

static void judge_install(struct boot *boot)
{
    struct ledger *ledger = boot->ledger;
    const struct terms *terms = boot->oracle->terms;
    certainty all_permanent = YES, any_permanent = NO;
    bool over_trial = ledger->unsure || ledger->trial;

    if (expect_update(boot->oracle, boot->seen) == NO)
        oracle_object(boot->oracle, boot->images > 1 ? RULE_TOGETHER : RULE_FLOOR,
                      "an update that had to be refused is installed");
    for (unsigned i = 0; i < boot->images; i++) {
        struct account *image = &ledger->images[i];
        uint8_t staged = image->staged.release;
        if (!(boot->installed >> i & 1)) {
            if (image->requested == YES)
                oracle_object(boot->oracle, RULE_TOGETHER, "%s is left out of its update",
                              name_of(boot, staged));
            continue;
        }
        expect_report(boot, i,
                      reports(boot, i, KB_ON_TRIAL, staged) ||
                          reports(boot, i, KB_INSTALLED, staged) ||
                          (boot->seen->misread && ledger->was_cut) /* the request, this once */,
                      "is installed", staged);
        all_permanent = lesser(all_permanent, image->permanent);
        any_permanent |= image->permanent != NO;
        image->parked = terms->overwrites ? (struct copy){0} : image->running;
        image->running = image->staged;
        image->installed_from = image->staged_at;
        if (over_trial)
            doubt(&image->parked.whole); /* what was never confirmed need not be a way back */
        carry_request_gone(image);
    }

    bool others_on_trial = boot->images > 1 && (ledger->unsure || ledger->trial & ~boot->installed);
    carry_new_trial(ledger, others_on_trial ? 0 : boot->installed, NO);
    ledger->unsure = others_on_trial;
    if (any_permanent || !terms->has_trials)
        oracle_confirmed(boot->oracle, MAYBE);
    if ((all_permanent == YES && !others_on_trial) || !terms->has_trials)
        carry_confirmation(boot);
}

static void judge_revert(struct boot *boot)
{
    struct ledger *ledger = boot->ledger;
    bool back_to_confirmed = true, is_cut_short = false;

    for (unsigned i = 0; i < boot->images; i++)
        is_cut_short |= ledger->images[i].requested != NO; /* a request ends a trial */
    if (!is_cut_short &&
        ledger->trial_boots + ledger->lost_boots < boot->oracle->terms->trial_boots)
        oracle_object(boot->oracle, RULE_KEEPS, "a trial is reverted after %u of its boots",
                      ledger->trial_boots);
    for (unsigned i = 0; i < boot->images; i++) {
        struct account *image = &ledger->images[i];
        struct copy failed = image->running;
        if (!(ledger->trial >> i & 1))
            continue;
        if (!(boot->reverted >> i & 1)) {
            if (image->parked.release)
                oracle_object(boot->oracle, RULE_TOGETHER, "%s stays, and its companions go back",
                              name_of(boot, failed.release));
            back_to_confirmed = false;
            continue;
        }
        expect_report(boot, i, image->requested || reports(boot, i, KB_REVERTED, failed.release),
                      "is reverted", failed.release);
        image->running = image->parked;
        carry_rejection(boot, i, failed);
        if (image->requested)
            doubt(&image->staged.whole);
        else
            carry_request_gone(image);
        back_to_confirmed &= image->running.whole == YES;
    }
    for (unsigned i = 0; i < boot->images; i++)
        doubt(&ledger->images[i].requested);
    carry_new_trial(ledger, 0, NO);
    ledger->unsure = !back_to_confirmed;
}

static void sort_changes(struct boot *boot)
{
    for (unsigned i = 0; i < boot->images; i++) {
        const struct account *image = &boot->ledger->images[i];
        uint8_t release = boot->seen->images[i].release;
        if (release == image->running.release)
            continue;
        bool is_staged = release && image->requested && release == image->staged.release;
        bool is_parked = release == image->parked.release && boot->ledger->trial >> i & 1;
        /* Sent again, the image that a trial displaced may be taken as its way back. */
        is_parked |=
            boot->ledger->unsure && is_staged && boot->ledger->marks[release] & MARK_PLACED;
        if (image->asks_for_any || is_staged == is_parked)
            boot->others |= 1U << i;
        else
            *(is_staged ? &boot->installed : &boot->reverted) |= 1U << i;
    }
}

/* With every running image whole, nothing changes but by a request or the end of a trial. */
static void check_other_change(struct boot *boot, unsigned index)
{
    const struct account *image = &boot->ledger->images[index];
    uint8_t release = boot->seen->images[index].release;
    /* An optional image comes back when it reads well again, or has again what it needs. */
    bool is_back = boot->oracle->terms->optional >> index & 1 &&
                   (!image->running.release || !image->parked.release) &&
                   boot->ledger->marks[release] & MARK_PLACED;
    /* Where a download is its own request, only a newer one is. */
    bool is_asked_for = image->asks_for_any && (!boot->oracle->terms->unasked ||
                                                rank_of(boot->oracle, release) >
                                                    rank_of(boot->oracle, image->running.release));

    if (is_asked_for || boot->ledger->unsure || is_back ||
        (image->requested && release == image->staged.release))
        return;
    oracle_object(boot->oracle, image->requested ? RULE_REQUESTED : RULE_KEEPS,
                  "%s has taken the place of %s, %s", name_of(boot, release),
                  name_of(boot, image->running.release),
                  image->requested ? "and is not what was requested" : "and nothing was requested");
}

void judge_changes(struct boot *boot)
{
    sort_changes(boot);
    for (unsigned i = 0; i < boot->images; i++)
        if (boot->others >> i & 1)
            check_other_change(boot, i);
    if (boot->others || (boot->installed && boot->reverted))
        carry_on_from_sighting(boot);
    else if (boot->installed)
        judge_install(boot);
    else if (boot->reverted)
        judge_revert(boot);
    else
        judge_stay(boot);
}

void judge_confirmation(struct boot *boot)
{
    for (unsigned i = 0; i < boot->images; i++) {
        const struct account *image = &boot->ledger->images[i];
        /* Without a state area, the confirmed trailer is all that is left of the trial. */
        if (boot->ledger->trial >> i & 1 && !image->requested && boot->oracle->terms->has_state &&
            boot->seen->images[i].release == image->running.release)
            expect_report(boot, i,
                          reports(boot, i, KB_INSTALLED, image->running.release) ||
                              boot->seen->images[i].report.outcome == KB_REFUSED, /* a later one */
                          "is confirmed", image->running.release);
    }
    carry_confirmation(boot);
}
