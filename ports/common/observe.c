/* Times each verification, for the console and the audit log. */
#include "board.h"

void kb_board_observe(struct kb_boot *boot, const struct kb_event *event)
{
    const struct kb_clock *clock = kb_board_devices.clock;
    const struct kb_auditing *auditing = &kb_board_auditing;

    (void)boot;
    if (!event->done) {
        if (clock)
            clock->start();
        return;
    }
    struct kb_audit_meters meters = {.cycles = clock ? clock->stop() : 0};

    if (auditing->supply)
        meters.millivolts = auditing->supply();
    if (auditing->auditor)
        kb_audit_record(auditing->auditor, event, meters);
    if (kb_board_bootloader.log)
        kb_board_log(event, meters.cycles);
}
