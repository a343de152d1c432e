/* How images get from the idle slots to where they run. The boot sequence calls resume() once, and
 * then verifies the running images and calls change() in turn, until nothing changes. */
#ifndef KB_UPDATE_STRATEGY_H
#define KB_UPDATE_STRATEGY_H

#include "verify/policy.h"

struct kb_strategy {
    /* Finishes what a power cut interrupted, and settles a trial that has had its answer. */
    void (*resume)(struct kb_boot *boot);

    /* Takes a requested update, or looks for a way out if boot->running is a refusal. True if the
     * running images must be verified again. */
    bool (*change)(struct kb_boot *boot);

    /* Optional: puts an image where it runs, if that is not its slot, and sets `area` to there. */
    kb_status (*place)(struct kb_boot *boot, unsigned index, struct kb_area *area);

    /* Optional: what a verified image must also meet, given its window. */
    kb_rule *fits;

    const struct kb_differences *differences; /* swap only, optional */
};

static inline struct kb_record *kb_record_of(struct kb_boot *boot, unsigned index)
{
    return &boot->state.now.records[kb_index(boot, index)];
}

static inline const struct kb_area *kb_running_slot(struct kb_boot *boot, unsigned index)
{
    return &kb_slots_of(boot, index)->slot[kb_record_of(boot, index)->slot];
}

static inline const struct kb_area *kb_idle_slot(struct kb_boot *boot, unsigned index)
{
    return &kb_slots_of(boot, index)->slot[!kb_record_of(boot, index)->slot];
}

static inline void kb_tell(struct kb_boot *boot, unsigned index, enum kb_outcome outcome,
                           kb_status reason)
{
    kb_record_of(boot, index)->report.outcome = (uint8_t)outcome;
    kb_record_of(boot, index)->report.reason = (uint8_t)reason;
}

#endif
