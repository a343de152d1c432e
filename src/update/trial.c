/* The step is even while the trailers may be in any state, and odd once they are written. Only then
 * is a confirmation believed. Each boot of a trial writes them anew, because a confirmation that
 * was torn can look blank, and its word must not be programmed twice. */
#include "update/trial.h"

#include "storage/trailer.h"

/* The step of a trial that is over. If it cannot be reverted, it runs on with no further writes,
 * unless it needs a fresh trailer. Being a new value, it gets a snapshot, so that no confirmation
 * comes to rest on a mark that may be torn. */
enum { OVERTIME = 2 * UINT8_MAX + 1 };

static enum kb_reading read_field(struct kb_boot *boot, unsigned index, enum kb_field field)
{
    return kb_trailer_read(&kb_config_of(boot)->layout, kb_running_slot(boot, index), field);
}

bool kb_trial_review(struct kb_boot *boot)
{
    struct kb_snapshot *now = &boot->state.now;
    bool confirmed = true;
    bool torn = false;

    if (now->phase != KB_TRIAL || !(now->step & 1))
        return false;
    KB_EACH (boot, index, now->changed) {
        enum kb_reading image_ok = read_field(boot, index, KB_IMAGE_OK);
        /* As in MCUboot, a slot that was programmed with no trailer counts as confirmed. */
        confirmed &= image_ok == KB_SET || read_field(boot, index, KB_MAGIC) == KB_BLANK;
        torn |= image_ok == KB_GARBLED;
    }
    if (confirmed) {
        now->phase = KB_IDLE;
        KB_EACH (boot, index, now->changed)
            kb_tell(boot, index, KB_INSTALLED, KB_OK);
        return false;
    }
    if (now->step / 2 + 1 < kb_config_of(boot)->trial_boots) {
        now->step++;
        return false;
    }
    now->step = OVERTIME + torn;
    return true;
}

void kb_trial_end(struct kb_boot *boot)
{
    struct kb_snapshot *now = &boot->state.now;

    if (now->phase == KB_TRIAL)
        now->step = OVERTIME + !(now->step & 1);
}

bool kb_trial_is_over(const struct kb_boot *boot)
{
    return boot->state.now.phase == KB_TRIAL && boot->state.now.step >= OVERTIME;
}

bool kb_trial_can_revert(struct kb_boot *boot, kb_previous_check *check, kb_status reason)
{
    unsigned changed = boot->state.now.changed;
    bool found = true;

    boot->revert_tried = true;
    KB_EACH (boot, index, changed) {
        const struct kb_record *record = kb_record_of(boot, index);
        found = found && record->outgoing_size && check(boot, index) == KB_OK &&
                kb_same(kb_image_of(boot, index)->digest, record->previous, KB_IDENTITY_SIZE) ==
                    KB_ACCEPT;
    }
    KB_EACH (boot, index, changed) {
        if (found)
            kb_tell(boot, index, KB_REVERTED, reason);
        else if (kb_record_of(boot, index)->report.outcome == KB_ON_TRIAL)
            kb_tell(boot, index, KB_ON_TRIAL, KB_PREVIOUS_GONE);
    }
    return found;
}

void kb_trial_arm(struct kb_boot *boot)
{
    struct kb_snapshot *now = &boot->state.now;

    if (now->phase != KB_TRIAL || now->step & 1 || kb_state_save(&boot->state) != KB_OK)
        return;
    KB_EACH (boot, index, now->changed)
        if (kb_trailer_reset(&kb_config_of(boot)->layout, kb_running_slot(boot, index),
                             KB_TRAILER_TRIAL) != KB_OK)
            return;
    kb_state_advance(&boot->state);
}
