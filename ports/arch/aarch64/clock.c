/* The generic timer's virtual count. */
#include "arch/aarch64/aarch64.h"

static uint64_t started;

static void start(void)
{
    KB_READ_SYSTEM(cntvct_el0, started);
}

static uint32_t stop(void)
{
    uint64_t now;
    KB_READ_SYSTEM(cntvct_el0, now);
    return (uint32_t)(now - started);
}

const struct kb_clock kb_aarch64_clock = {start, stop};
