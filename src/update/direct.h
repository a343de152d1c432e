/* What the strategies share in which either slot can run, and no image is moved between them. */
#ifndef KB_UPDATE_DIRECT_H
#define KB_UPDATE_DIRECT_H

#include "update/strategy.h"

void kb_direct_resume(struct kb_boot *boot);
bool kb_direct_change(struct kb_boot *boot);

/* Verifies the idle slot as an update. Once confirmed, that must outrank the image that it
 * displaces, which must be the one that was last verified. */
kb_status kb_direct_check_candidate(struct kb_boot *boot, unsigned index);

#endif
