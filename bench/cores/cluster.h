/* Several emulated cores around one rig. Each has its own cycle count, and the one that is furthest
 * behind always runs the next block of code, so a run is repeatable and needs one host thread. */
#ifndef BENCH_CORES_CLUSTER_H
#define BENCH_CORES_CLUSTER_H

#include "boot/rig.h"

/* The model, in cycles and bytes. */
enum {
    CLUSTER_START_CYCLES = 2000, /* from the start register to a worker's first instruction */
    CLUSTER_WAKE_CYCLES = 50,
    CLUSTER_NAP_CYCLES = 100000, /* a millisecond at 100 MHz */
    CLUSTER_LINE = 16,           /* what the flash port delivers at a time */
    CLUSTER_LINES_HELD = 8,      /* by each core */
};

struct cluster_model {
    unsigned cores;       /* that exist; the bootloader may ask for more */
    uint32_t line_cycles; /* for which a line occupies the one flash port; 0 for ideal memory */
};

struct cluster;

/* The rig's emulator becomes core 0. There can be one cluster in a process. */
struct cluster *cluster_open(struct rig *rig, const char *core_name, const char *elf_path,
                             struct cluster_model model);

/* rig_boot(), with time spent asleep or stalled among the cycles. Ends the process if a worker
 * outlasts the boot, or takes more than KB_WORKER_STACK. */
struct boot_run cluster_boot(struct cluster *cluster);

#endif
