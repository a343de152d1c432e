/* Some of a text's suffixes, in sorted order. */
#ifndef TOOL_PATCH_SUFFIXES_H
#define TOOL_PATCH_SUFFIXES_H

#include "patch/texts.h"

enum { SUFFIX_DEPTH = TEXT_SLACK / 2 }; /* bytes that are compared */

struct suffixes;

/* Those at each multiple of `stride`. The result is one block, for release(). */
struct suffixes *suffixes_of(const uint8_t *text, uint32_t size, uint32_t stride);

/* Suffixes in the order of their bytes, and then of their place. */
struct neighbours {
    const uint32_t *starts;
    uint32_t count;
    uint32_t rank; /* of the first that is not below the bytes that were asked for */
};

/* All that start with the same three bytes as these, and a few others. They are sorted when they
 * are first asked for, so a small change sorts few. */
struct neighbours suffixes_near(struct suffixes *suffixes, const uint8_t *bytes);

#endif
