/* Not in the header, of which link-time optimisation would keep a copy for each file. */
#include "update/strategy.h"

const struct kb_area *kb_idle_slot(struct kb_boot *boot, unsigned index)
{
    return &kb_slots_of(boot, index)->slot[!kb_running_number(boot, index)];
}
