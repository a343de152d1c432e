#include "verify/context.h"

static kb_status read_counter(const struct kb_boot *boot, unsigned index, uint32_t *value,
                              bool *has_room)
{
    *value = boot->state.now.images[kb_index(boot, index)].counter;
    *has_room = true;
    return KB_OK;
}

/* The boot sequence stores the state before it jumps. */
static kb_status raise_counter(struct kb_boot *boot, unsigned index, uint32_t value)
{
    uint32_t *floor = kb_pinned_floor(boot, &kb_state_of(boot, index)->counter);

    if (floor != &kb_state_of(boot, kb_index_afresh(boot, index))->counter)
        return KB_FLASH_DAMAGED;
    kb_state_set_floor(&boot->state, floor, value);
    return KB_OK;
}

const struct kb_counter kb_state_counter = {read_counter, raise_counter};
