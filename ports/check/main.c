#include "base/bytes.h"
#include "check/check.h"
#include "common/console.h"

static const struct {
    const char *name;
    struct finding (*run)(void);
} checks[] = {
    {"clock", check_clock},
    {"sectors", check_sectors},
    {"write units", check_units},
    {"reads", check_reads},
    {"banks", check_banks},
    /* Last, since only a reset undoes them. */
    {"state lock", check_state_lock},
    {"bootloader lock", check_bootloader_lock},
    {"secret", check_hiding},
};

static uint32_t passed, failed, skipped;

static void report(struct finding finding)
{
    if (!finding.text) {
        kb_print("ok");
        passed++;
    } else {
        kb_print(finding.skipped ? "skipped: " : "FAILED: ");
        kb_print(finding.text);
        ++*(finding.skipped ? &skipped : &failed);
    }
    if (finding.has_address) {
        kb_print(", at ");
        kb_print_hex(finding.address);
    }
    kb_print("\n");
    kb_board_keep_alive();
}

static void print_count(uint32_t count, const char *text)
{
    kb_print_decimal(count);
    kb_print(text);
}

int main(void)
{
    /* First, since it goes through resets, and counts in RAM that no cache may stand before. */
    struct finding watchdog = check_watchdog();
    const char *obstacle = kb_core_prepare();

    if (kb_board_devices.console)
        kb_board_devices.console->start();
    kb_print("core: ");
    report(FAILED(obstacle));
    kb_print("watchdog: ");
    report(watchdog);
    for (size_t i = 0; i < KB_COUNT(checks); i++) {
        kb_print(checks[i].name); /* before the check, to name one that never ends */
        kb_print(": ");
        report(checks[i].run());
    }

    kb_print("port check: ");
    print_count(passed, " passed, ");
    print_count(failed, " failed, ");
    print_count(skipped, " skipped\n");
    for (;;)
        kb_board_keep_alive();
}
