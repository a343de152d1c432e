/* Timer 1 of the MPS2 boards: a CMSDK APB timer, which counts down. */
#include "chips/mps2/mps2.h"

#define TIMER_CTRL   KB_REGISTER(0x40001000)
#define TIMER_VALUE  KB_REGISTER(0x40001004)
#define TIMER_RELOAD KB_REGISTER(0x40001008)

static void start(void)
{
    TIMER_RELOAD = UINT32_MAX;
    TIMER_CTRL = 1;
}

static uint32_t stop(void)
{
    uint32_t ticks = UINT32_MAX - TIMER_VALUE;
    TIMER_CTRL = 0;
    TIMER_RELOAD = 0;
    return ticks;
}

const struct kb_clock kb_mps2_clock = {start, stop};
