/* Once started, this watchdog runs until it resets the chip or the power goes. */
#include "chips/nrf51/nrf51.h"

#define WDT_START KB_REGISTER(0x40010000)
#define WDT_CRV   KB_REGISTER(0x40010504)
#define WDT_RR(n) KB_REGISTER(0x40010600 + 4 * (n))

enum { RELOAD_KEY = 0x6e524635, RELOAD_REGISTERS = 8, HERTZ = 32768 };

static void start(uint32_t milliseconds)
{
    WDT_CRV = milliseconds * HERTZ / 1000;
    WDT_START = 1;
}

/* It outlasts a software reset, with whichever reload registers the application enabled. */
static void feed(void)
{
    for (uint32_t i = 0; i < RELOAD_REGISTERS; i++)
        WDT_RR(i) = RELOAD_KEY;
}

const struct kb_watchdog kb_nrf51_watchdog = {start, feed};
