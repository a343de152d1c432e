/* Timer 1 of the AN385, AN386 and AN500. */
#include "chips/mps2/cmsdk.h"
#include "chips/mps2/mps2.h"

#define TIMER ((volatile struct cmsdk_timer *)0x40001000)

static void start(void)
{
    cmsdk_timer_start(TIMER);
}

static uint32_t stop(void)
{
    return cmsdk_timer_stop(TIMER);
}

const struct kb_clock kb_mps2_clock = {start, stop};
