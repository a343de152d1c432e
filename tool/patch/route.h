/* Chooses where each byte of the new file is forecast from, for the fewest bits in all. */
#ifndef TOOL_PATCH_ROUTE_H
#define TOOL_PATCH_ROUTE_H

#include "patch/finder.h"
#include "patch/prices.h"

/* Packed, as there may be one for every few bytes. */
struct __attribute__((packed)) leg {
    uint32_t position, shift; /* it lasts until the next leg's position */
    uint8_t leap;             /* an enum kb_leap */
};

/* The first leg needs no leap: it has position 0 and shift 0. One more, at the end, closes it. */
struct route {
    const struct leg *legs;
    size_t count;
    uint32_t literals;
    uint32_t effort; /* the number of positions at which there was a choice to weigh */
};

/* Is told now and then how far a pass over the new file has come. */
typedef void progress_function(uint32_t done, uint32_t size);

enum { BREADTH_MAX = MATCHES_MAX };

/* A beam search that keeps `breadth` paths. It teaches `prices` what it has chosen. */
struct route route_find(const struct texts *texts, struct prices *prices, uint32_t breadth,
                        progress_function *progress);

#endif
