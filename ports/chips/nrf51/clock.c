/* TIMER0 at the core's 16 MHz. The nRF51 has no SysTick. */
#include "chips/nrf51/nrf51.h"

#define TIMER_START     KB_REGISTER(0x40008000)
#define TIMER_STOP      KB_REGISTER(0x40008004)
#define TIMER_CLEAR     KB_REGISTER(0x4000800c)
#define TIMER_CAPTURE0  KB_REGISTER(0x40008040)
#define TIMER_BITMODE   KB_REGISTER(0x40008508)
#define TIMER_PRESCALER KB_REGISTER(0x40008510)
#define TIMER_CC0       KB_REGISTER(0x40008540)

enum { BITMODE_32 = 3, PRESCALER_AT_RESET = 4 };

static void start(void)
{
    TIMER_BITMODE = BITMODE_32;
    TIMER_PRESCALER = 0;
    TIMER_CLEAR = 1;
    TIMER_START = 1;
}

static uint32_t stop(void)
{
    TIMER_CAPTURE0 = 1;
    uint32_t ticks = TIMER_CC0;

    TIMER_STOP = 1;
    TIMER_CLEAR = 1;
    TIMER_CC0 = 0;
    TIMER_BITMODE = 0;
    TIMER_PRESCALER = PRESCALER_AT_RESET;
    return ticks;
}

const struct kb_clock kb_nrf51_clock = {start, stop};
