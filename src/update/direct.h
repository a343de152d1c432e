/* What the strategies share in which either slot can run, and no image is moved between them. */
#ifndef KB_UPDATE_DIRECT_H
#define KB_UPDATE_DIRECT_H

#include "update/strategy.h"

void kb_direct_resume(struct kb_boot *boot);
bool kb_direct_change(struct kb_boot *boot);

#endif
