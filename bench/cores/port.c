#include "board.h"
#include "cores/chip.h"

static volatile uint32_t *const cluster = (volatile uint32_t *)CLUSTER_REGISTERS;

/* Where a worker comes out of reset. */
void bench_worker(void *job, unsigned core, kb_work *work);

void bench_worker(void *job, unsigned core, kb_work *work)
{
    work(job, core);
}

static void start(unsigned count, kb_work *work, void *job)
{
    cluster[CLUSTER_WORK] = (uint32_t)(uintptr_t)work;
    cluster[CLUSTER_JOB] = (uint32_t)(uintptr_t)job;
    cluster[CLUSTER_START] = count;
}

static bool nap(void)
{
    return cluster[CLUSTER_SLEEP];
}

static void wake(void)
{
    cluster[CLUSTER_WAKE] = 0;
}

static void park(unsigned count)
{
    cluster[CLUSTER_PARK] = count;
}

const struct kb_cores kb_board_cores = {start, nap, wake, park};

bool kb_board_entropy(uint8_t *bytes, uint32_t size)
{
    while (size--)
        bytes[size] = (uint8_t)cluster[CLUSTER_ENTROPY];
    return true;
}
