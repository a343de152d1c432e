/* The CMSDK APB watchdog. It raises NMI when it runs out, and resets when it does so again. */
#include "chips/mps2/mps2.h"

#define WDOG_LOAD    KB_REGISTER(0x40008000)
#define WDOG_CONTROL KB_REGISTER(0x40008008)
#define WDOG_INTCLR  KB_REGISTER(0x4000800c)
#define WDOG_LOCK    KB_REGISTER(0x40008c00)

enum { CONTROL_INTEN = 1, CONTROL_RESEN = 2, LOCK_KEY = 0x1acce551 };

static void start(uint32_t milliseconds)
{
    WDOG_LOCK = LOCK_KEY;
    WDOG_LOAD = milliseconds * (MPS2_HERTZ / 1000);
    WDOG_CONTROL = CONTROL_INTEN | CONTROL_RESEN;
    WDOG_LOCK = 0;
}

static void feed(void)
{
    uint32_t was_locked = WDOG_LOCK;
    WDOG_LOCK = LOCK_KEY;
    WDOG_INTCLR = 1;
    if (was_locked)
        WDOG_LOCK = 0;
}

const struct kb_watchdog kb_mps2_watchdog = {start, feed};
