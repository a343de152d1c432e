/* What the application has asked for in the spare slots' trailers, and the end of what is refused.
 */
#ifndef KB_UPDATE_REQUESTS_H
#define KB_UPDATE_REQUESTS_H

#include "update/slots.h"

/* Sets of images. */
struct kb_requests {
    unsigned requested;
    unsigned permanent; /* what the spare slot holds needs no trial, requested or not */
};

/* Also notes in each report whether its flash is dead. */
void kb_read_requests(struct kb_boot *boot, struct kb_requests *requests);

/* Erases the spare slots that the state lists as `discarding`, once that list is stored. */
void kb_discard(struct kb_boot *boot);

#endif
