/* A trial: the changed images run a set number of times, and stay only if all are confirmed. */
#ifndef KB_UPDATE_TRIAL_H
#define KB_UPDATE_TRIAL_H

#include "update/strategy.h"

/* Verifies, with KB_TO_KEEP, what should be the image that the trial displaced. */
typedef kb_status kb_previous_check(struct kb_boot *boot, unsigned index);

/* Ends a trial that was confirmed, or counts another boot. True if it has had its last. */
bool kb_trial_review(struct kb_boot *boot);

/* Lets any trial have had its last boot, whatever it has left. */
void kb_trial_end(struct kb_boot *boot);

/* Whether the running images are on a trial that has had its last boot. */
bool kb_trial_is_over(const struct kb_boot *boot);

/* A revert is tried once in a boot. */
static inline bool kb_trial_may_revert(const struct kb_boot *boot)
{
    return boot->state.now.phase == KB_TRIAL && !boot->revert_tried;
}

/* True if every displaced image is still there; the reports then say that they are back, and the
 * caller must make it so. */
bool kb_trial_can_revert(struct kb_boot *boot, kb_previous_check *check, kb_status reason);

/* Just before the jump: writes the trailers that the application confirms in. */
void kb_trial_arm(struct kb_boot *boot);

#endif
