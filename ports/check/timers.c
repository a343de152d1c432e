/* The watchdog and the stopwatch. There is no other clock to compare them with, so a loop counts
 * its rounds until the watchdog resets the chip, and that count stands for one period. */
#include "check/check.h"

enum { PERIOD_MS = 50, ROUNDS_MAX = 1 << 24, FEEDS = 12, FEEDS_PER_PERIOD = 4 };
enum phase { STARVING = 0x73746172, FEEDING = 0x66656564, STOPPING = 0x73746f70 };

/* At the bottom of the stack's room, which neither a reset nor the start-up code clears. */
struct memory {
    uint32_t phase, rounds;
};
extern uint32_t kb_bss_end[];

static __attribute__((noinline)) void spin(volatile uint32_t *rounds, uint32_t limit)
{
    for (*rounds = 0; *rounds < limit; ++*rounds) {
    }
}

static struct finding starve(volatile struct memory *memory, enum phase phase)
{
    memory->phase = phase;
    spin(&memory->rounds, ROUNDS_MAX);
    return FAILED("it does not reset the chip");
}

static struct finding go_on(volatile struct memory *memory, const struct kb_watchdog *watchdog)
{
    uint32_t stretch = memory->rounds / FEEDS_PER_PERIOD;

    if (memory->phase == STOPPING)
        return PASSED;
    if (memory->phase == FEEDING)
        return FAILED("it resets the chip although it is fed");

    watchdog->feed(); /* harmless, says the contract */
    watchdog->start(PERIOD_MS);
    if (memory->phase != STARVING)
        return starve(memory, STARVING);

    memory->phase = FEEDING;
    for (unsigned feeds = 0; feeds < FEEDS; feeds++) {
        watchdog->feed();
        spin(&memory->rounds, stretch);
    }
    return starve(memory, STOPPING); /* its own reset is what stops a watchdog */
}

struct finding check_watchdog(void)
{
    volatile struct memory *memory = (volatile struct memory *)kb_bss_end;

    if (!kb_board_devices.watchdog)
        return SKIPPED("no `watchdog`");
    struct finding finding = go_on(memory, kb_board_devices.watchdog);
    memory->phase = 0;
    return finding;
}

static uint32_t ticks_for(uint32_t limit)
{
    volatile uint32_t rounds;

    kb_board_devices.clock->start();
    spin(&rounds, limit);
    return kb_board_devices.clock->stop();
}

struct finding check_clock(void)
{
    if (!kb_board_devices.clock)
        return SKIPPED("no `clock`");
    uint32_t longer = ticks_for(10000);
    return ticks_for(1000) < longer ? PASSED : FAILED("it does not count up from 0");
}
