/* Timer 1 of the AN521, at its Secure address. */
#include "chips/mps2/cmsdk.h"
#include "chips/mps2/mps2.h"

#define TIMER ((volatile struct cmsdk_timer *)0x50001000)

static void start(void)
{
    cmsdk_timer_start(TIMER);
}

static uint32_t stop(void)
{
    return cmsdk_timer_stop(TIMER);
}

const struct kb_clock kb_an521_clock = {start, stop};
