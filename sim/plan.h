/* Decides whether a layout is safe, and derives the rest of it. Host only. */
#ifndef SIM_PLAN_H
#define SIM_PLAN_H

#include "keelboot/config.h"

/* Where applications may begin an image in the secondary slot of a swap. */
enum staging { STAGE_EITHER, STAGE_AT_START, STAGE_AT_SECOND_SECTOR };

struct plan_fault {
    const struct kb_area *area; /* the one to change, inside the arguments; NULL: the strategy */
    const void *number;         /* or else this number of the layout, if not NULL */
    char reason[240];           /* the cause and the way out */
};

/* Takes a configuration whose areas lie inside their flash devices, and whose layout.images is
 * `images`. Checks alignment to sectors, overlaps, sizes, and what the strategy, counter and rules
 * need. Fills in layout.mode, layout.trailer_magic, layout.trailer_unit (if it is 0), and each
 * image's limit, places and grain. No driver is called. */
bool plan_layout(struct kb_config *config, struct kb_slots *images, enum staging staging,
                 struct plan_fault *fault);

/* The magic of a trailer whose fields are `unit` bytes apart. */
void plan_trailer_magic(uint8_t magic[16], uint16_t unit);

#endif
