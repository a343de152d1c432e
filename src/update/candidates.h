/* Which images to take from the idle slots: those requested, or stand-ins for those that fail. */
#ifndef KB_UPDATE_CANDIDATES_H
#define KB_UPDATE_CANDIDATES_H

#include "update/strategy.h"

/* Sets of images, a bit for each. */
struct kb_candidates {
    unsigned requested;
    unsigned permanent; /* those that need no trial */
    unsigned chosen;
};

/* Verifies, with KB_TO_INSTALL, the image in an idle slot. */
typedef kb_status kb_candidate_check(struct kb_boot *boot, unsigned index);

void kb_read_requests(struct kb_boot *boot, struct kb_candidates *candidates);

/* Chooses a set that this boot has not tried, and verifies it. True if it may be installed: the
 * state in RAM then describes the update, and nothing has been written. A request that is refused
 * is reported and erased, provided that the running images are good. */
bool kb_choose_candidates(struct kb_boot *boot, kb_candidate_check *check,
                          struct kb_candidates *candidates);

static inline bool kb_needs_trial(const struct kb_candidates *candidates)
{
    return candidates->chosen & ~candidates->permanent;
}

/* After a refusal, which has displaced the views of the running images: whether to verify those
 * again. If all of them have failed, no other set is left to try. */
static inline bool kb_must_look_again(const struct kb_boot *boot,
                                      const struct kb_candidates *candidates)
{
    return candidates->chosen && boot->failed != kb_all_images(boot);
}

/* The secondary slot from one of its places on. */
void kb_place_area(const struct kb_boot *boot, unsigned index, unsigned place,
                   struct kb_area *area);

/* Verifies the first image that begins at a place of the secondary slot, and records the place. */
kb_candidate_check kb_check_secondary;

/* Withdraws the idle slot's request, and then erases the slot from `start` up to `end`. */
void kb_discard(struct kb_boot *boot, unsigned index, uint32_t start, uint32_t end);

#endif
