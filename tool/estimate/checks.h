/* The four payload checks side by side, for one choice of scheme. */
#ifndef TOOL_ESTIMATE_CHECKS_H
#define TOOL_ESTIMATE_CHECKS_H

#include "estimate/model.h"

struct checked_product {
    const char *core;
    uint32_t cores, clock, image_size;
};

void print_checks(const struct estimate *whole, struct checked_product product);

#endif
