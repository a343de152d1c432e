#include "recovery/entry.h"

#include "recovery/frame.h"
#include "recovery/session.h"
#include "storage/shared.h"
#include "update/candidates.h"
#include "update/trial.h"

bool kb_recovery_is_asked_for(const struct kb_boot *boot)
{
    const struct kb_config *config = kb_config_of(boot);
    bool asked = config->recovery->pin && config->recovery->pin();
    uint8_t *entry = config->recovery->on_request
                         ? kb_shared_find(&config->layout, KB_SHARED_RECOVERY, sizeof *entry)
                         : NULL;

    if (entry && *entry == KB_RECOVERY_REQUESTED) {
        *entry = KB_RECOVERY_SERIAL;
        asked = true;
    }
    return asked;
}

/* The strategy then does what it would if these images had decayed: it reverts the trial, or else
 * replaces them and keeps no way back to them. */
static bool give_up_on(struct kb_boot *boot, unsigned images)
{
    boot->running = KB_NOT_CONFIRMED;
    boot->failed = (uint8_t)images;
    kb_config_of(boot)->strategy->change(boot);
    return true;
}

bool kb_recovery_change(struct kb_boot *boot, bool asked)
{
    const struct kb_config *config = kb_config_of(boot);

    /* An overwrite has no trial, and needs its candidate until it has been carried through. */
    if (boot->running != KB_OK || config->layout.mode == KB_MODE_OVERWRITE)
        return config->strategy->change(boot);
    if (asked) {
        kb_trial_end(boot);
        return kb_trial_may_revert(boot) && give_up_on(boot, boot->state.now.changed);
    }
    /* An image that neither confirms nor has a way back would block every upload for ever. */
    if (kb_trial_is_over(boot) && !boot->sets_tried) {
        struct kb_candidates candidates;
        kb_read_requests(boot, &candidates);
        if (candidates.requested)
            return give_up_on(boot, candidates.requested);
    }
    return config->strategy->change(boot);
}

/* Not inlined, so that the session is not on the stack of an ordinary boot. */
__attribute__((noinline)) kb_status kb_recover(struct kb_boot *boot)
{
    const struct kb_recovery *recovery = kb_config_of(boot)->recovery;
    struct kb_frame_reader reader = {.bytes = recovery->buffer, .capacity = recovery->buffer_size};
    struct kb_session session = {.boot = boot};
    uint8_t byte;

    boot->in_recovery = true;
    recovery->stream->open(boot->running);
    if (boot->running == KB_OK && boot->state.now.phase == KB_TRIAL)
        boot->running = KB_NOT_CONFIRMED; /* so an upload need not be newer */

    while (!session.reset_asked && recovery->stream->receive(&byte)) {
        uint32_t size = kb_frame_take(&reader, byte);
        size = kb_smp_answer(&session, recovery->buffer + KB_FRAME_PREFIX, size,
                             recovery->buffer_size - KB_FRAME_OVERHEAD);
        if (size)
            kb_frame_send(recovery->buffer, size, recovery->stream->send);
    }
    recovery->stream->reset();
    return boot->running == KB_OK ? KB_RECOVERY_OVER : boot->running;
}
