/* Suggests sources for the bytes at a position of the new file. */
#ifndef TOOL_PATCH_FINDER_H
#define TOOL_PATCH_FINDER_H

#include "patch/texts.h"

enum { MATCHES_MAX = 24, FINDER_LOOKAHEAD = 32, LATEST_KINDS = 4 };

struct matches {
    uint32_t position, count;
    uint32_t shifts[MATCHES_MAX];
    uint32_t longest_shift, longest; /* lengths are counted up to a bound */
};

struct finder;

/* Sorts the texts as they now are, for one pass. `breadth` is how many similar places to suggest.
 */
struct finder *finder_new(const struct texts *texts, uint32_t breadth);
void finder_release(struct finder *finder);

/* Only every few sources are sorted, so a match may not show until some bytes into it. This is
 * quickest if no position is more than FINDER_LOOKAHEAD below an earlier one. */
const struct matches *finder_matches(struct finder *finder, uint32_t position);

/* The shifts of the last places before `position` where the same bytes may stand, for a few short
 * lengths. Positions must not fall. */
void finder_latest(struct finder *finder, uint32_t position, uint32_t shifts[LATEST_KINDS]);

#endif
