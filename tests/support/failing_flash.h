/* Flash whose accesses fail on cue: reads, programs and erases alike. */
#ifndef TESTS_SUPPORT_FAILING_FLASH_H
#define TESTS_SUPPORT_FAILING_FLASH_H

#include "sim/device.h"

extern struct failing_flash {
    uint32_t count;         /* of accesses so far */
    uint32_t first, length; /* of the failures, from 1 */
    kb_status how;          /* a dead flash stays dead, whatever the length */
    bool spares_reads;      /* they are not counted then */
    void (*at_each_access)(void);
} failing_flash;

/* Counts an access, and gives its outcome. */
kb_status failing_flash_answer(void);

/* Runs the sim_action at which `action` points, on flash that fails so. It starts the count. */
kb_status failing_flash_run(struct sim_device *device, const void *action);

#endif
