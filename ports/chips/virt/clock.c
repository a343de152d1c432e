/* The low word of mtime, which counts at 10 MHz. */
#include "chips/virt/virt.h"

#define MTIME KB_REGISTER(0x0200bff8)

static uint32_t started;

static void start(void)
{
    started = MTIME;
}

static uint32_t stop(void)
{
    return MTIME - started;
}

const struct kb_clock kb_virt_clock = {start, stop};
