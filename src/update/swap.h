/* What kb_swap shares with its variant that leaves equal sectors alone. */
#ifndef KB_UPDATE_SWAP_H
#define KB_UPDATE_SWAP_H

#include "update/trial.h"

struct kb_differences {
    /* Fills the record's `equal` from the running image and the candidate. */
    void (*compare)(struct kb_boot *boot, unsigned index);
    bool (*is_equal)(struct kb_boot *boot, unsigned index, uint32_t offset);
    kb_previous_check *check_previous;
};

void kb_swap_resume(struct kb_boot *boot);
bool kb_swap_change(struct kb_boot *boot);

#endif
