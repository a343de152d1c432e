/* The step is 0 while the trailers may be in any state, and 1 once they are written. Only then is a
 * confirmation believed. Each boot of a trial writes them anew, because a confirmation that was
 * torn can look blank, and its word must not be programmed twice. */
#include "update/trial.h"

#include "storage/trailer.h"
#include "verify/policy/policy.h"

/* A refusal during the trial has put another version into the report. */
static void tell_of_trial(struct kb_boot *boot, unsigned index, enum kb_outcome outcome,
                          kb_status reason)
{
    struct kb_report *report = &kb_state_of(boot, index)->report;
    bool was_refusal = report->outcome == KB_REFUSED;

    kb_tell(boot, index, outcome, reason);
    if (was_refusal)
        report->version = kb_image_of(boot, index)->header.version;
}

/* A probe has put another image in the place of one on trial, which is no part of that trial. */
static void leave_out_reflashed(struct kb_boot *boot)
{
    struct kb_state_head *head = &boot->state.now.head;

    KB_EACH (boot, index, head->on_trial & ~(boot->failed | kb_absent_images(boot))) {
        if (!kb_is_incoming(boot, index, kb_image_of(boot, index))) {
            head->on_trial &= ~(1U << index);
            head->changed &= head->on_trial;
            kb_tell(boot, index, KB_REVERTED, KB_REFLASHED);
        }
    }
}

unsigned kb_trial_flags(struct kb_boot *boot)
{
    const struct kb_config *config = kb_config_of(boot);
    unsigned readings = 0;

    KB_EACH (boot, index, boot->state.now.head.on_trial) {
        const struct kb_area *slot = kb_running_slot(boot, index);
        enum kb_reading flag = kb_trailer_read(&config->layout, slot, KB_IMAGE_OK);
        bool may_share =
            kb_traits_of(boot)->either_slot || kb_slots_of(boot, index)->reaches_trailer;

        /* No fresh trailer can be had where it shares a sector with its image. */
        if (flag == KB_GARBLED && may_share &&
            !kb_trailer_is_apart(&config->layout, slot, kb_image_of(boot, index)->size))
            flag = KB_BLANK;
        readings |= 1U << flag;
    }
    return readings;
}

void kb_trial_keep(struct kb_boot *boot)
{
    struct kb_state_head *head = &boot->state.now.head;

    KB_EACH (boot, index, head->on_trial)
        tell_of_trial(boot, index, KB_INSTALLED, KB_OK);
    head->on_trial = head->changed = 0;
}

void kb_trial_review(struct kb_boot *boot)
{
    struct kb_state_head *head = &boot->state.now.head;
    const struct kb_config *config = kb_config_of(boot);

    leave_out_reflashed(boot);
    if (!head->on_trial || !head->step)
        return;

    unsigned readings = kb_trial_flags(boot);
    if (readings == 1U << KB_SET) {
        kb_trial_keep(boot);
        return;
    }
    /* A trial that is over and cannot be reverted runs on with no further writes, unless it needs a
     * fresh trailer. Its last count is stored, so that it does not rest on a mark that may be torn.
     */
    if (head->trial_boots < config->trial_boots)
        head->trial_boots++;
    if (head->trial_boots < config->trial_boots || readings >> KB_GARBLED & 1)
        head->step = 0;
}

static bool previous_is_there(struct kb_boot *boot, unsigned index)
{
    const struct kb_strategy *strategy = kb_config_of(boot)->strategy;

    /* Where the spare slot would run, a download in it has taken the place of the absence. */
    if (!kb_state_of(boot, index)->outgoing_size)
        return kb_has_way_back(boot, index) &&
               !(strategy->traits.either_slot &&
                 strategy->examine(boot, index, KB_TO_KEEP) == KB_OK);
    if (strategy->examine(boot, index, KB_TO_KEEP) != KB_OK ||
        !kb_is_previous(boot, index, kb_candidate_of(boot, index)))
        return false;
    /* An image that is not copied would run from its torn cells, in place of a whole one. */
    return !strategy->traits.either_slot || boot->running != KB_OK ||
           kb_check_untorn(boot, index) == KB_OK;
}

/* Why the last update cannot stay, or KB_OK. */
static kb_status reason_to_revert(struct kb_boot *boot, bool give_up)
{
    const struct kb_state_head *head = &boot->state.now.head;

    if (boot->running != KB_OK)
        return boot->running;
    KB_EACH (boot, index, kb_absent_images(boot) & head->changed)
        return (kb_status)kb_state_of(boot, index)->report.absent;
    return give_up || head->trial_boots >= kb_config_of(boot)->trial_boots ? KB_NOT_CONFIRMED
                                                                           : KB_OK;
}

bool kb_trial_revert(struct kb_boot *boot, bool give_up)
{
    struct kb_state_head *head = &boot->state.now.head;
    kb_status reason = reason_to_revert(boot, give_up);
    unsigned changed = head->changed;
    bool found = true;

    if (!changed || reason == KB_OK || boot->revert_tried)
        return false;
    boot->revert_tried = true;
    KB_EACH (boot, index, changed)
        found = found && previous_is_there(boot, index);
    /* An optional image that they need may have decayed since. */
    unsigned back = changed & ~(unsigned)head->were_absent;
    if (found && kb_optional_images(boot) && boot->running == KB_OK)
        found = kb_check_needs(boot, back, back) == KB_OK;
    KB_EACH (boot, index, changed) {
        struct kb_image_state *state = kb_state_of(boot, index);
        uint32_t abandoned = state->incoming_size;

        if (found) {
            tell_of_trial(boot, index, KB_REVERTED, reason);
            state->incoming_size = state->outgoing_size;
            state->outgoing_size = abandoned;
            state->place ^= KB_PARKED;
            head->on_trial &= ~(1U << index);
        } else if (state->report.outcome == KB_ON_TRIAL) {
            state->report.reason = KB_PREVIOUS_GONE;
        }
    }
    return found;
}

void kb_trial_arm(struct kb_boot *boot)
{
    const struct kb_config *config = kb_config_of(boot);
    struct kb_state_head *head = &boot->state.now.head;
    /* A change of slot has stored the state in this boot, which leaves room for the mark. */
    bool has_room = config->strategy->traits.either_slot && boot->state.mark_end;
    unsigned on_trial = head->on_trial;
    unsigned taken =
        config->strategy->traits.either_slot && config->layout.state.size ? KB_TRAILER_TAKEN : 0;

    if (!on_trial || head->moving || head->step ||
        (has_room ? kb_state_commit(&boot->state) : kb_state_save(&boot->state)) != KB_OK)
        return;
    KB_EACH (boot, index, on_trial) {
        if (kb_trailer_reset(&config->layout, kb_running_slot(boot, index),
                             kb_image_of(boot, index)->size, KB_TRAILER_TRIAL | taken) != KB_OK) {
            head->trial_boots = config->trial_boots; /* it can never be confirmed */
            return;
        }
    }
    kb_state_advance(&boot->state);
}
