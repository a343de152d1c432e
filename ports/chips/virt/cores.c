/* Harts as workers. They sleep in WFI, and wake each other by software interrupt. */
#include "keelboot/cores.h"

#include "chips/virt/virt.h"

#define MTIME    (*(volatile uint64_t *)(uintptr_t)0x0200bff8)
#define MTIMECMP (*(volatile uint64_t *)(uintptr_t)0x02004000)

enum { TICKS_PER_MILLISECOND = 10000 };
enum { ASLEEP, AWAKE, LEAVING };

static kb_work *volatile current_work;
static void *volatile current_job;

/* A hart that is late for one job and early for the next is woken twice, and must serve once. */
static volatile uint32_t jobs, served[KB_HARTS_MAX];

static void start(unsigned count, kb_work *work, void *job)
{
    current_work = work;
    current_job = job;
    if (!jobs++) /* RAM keeps what was there before the reset */
        for (unsigned hart = 1; hart < KB_HARTS_MAX; hart++)
            kb_riscv_mailbox.awake[hart] = ASLEEP;
    kb_barrier();
    kb_riscv_mailbox.entry = (uint32_t)(uintptr_t)kb_riscv_worker;
    for (unsigned hart = 1; hart < count; hart++)
        kb_riscv_interrupt(hart, true);
}

/* RV32 reads and writes these times in halves. A torn one only ends a sleep early, or late. */
static bool sleep(void)
{
    MTIMECMP = MTIME + TICKS_PER_MILLISECOND;
    bool woken = kb_riscv_wait() & KB_MIP_MSIP;
    MTIMECMP = 0;
    if (woken)
        kb_riscv_interrupt(0, false);
    return woken;
}

static void wake(void)
{
    kb_riscv_interrupt(0, true);
}

static void park(unsigned count)
{
    kb_riscv_mailbox.entry = 0;
    for (unsigned hart = 1; hart < count; hart++)
        kb_riscv_interrupt(hart, false);
    for (unsigned hart = 1; hart < count; hart++)
        while (kb_riscv_mailbox.awake[hart] != ASLEEP)
            if (kb_riscv_mailbox.awake[hart] == AWAKE)
                sleep();
    kb_riscv_interrupt(0, false);
}

/* Only assembly calls it. */
__attribute__((used)) void kb_riscv_work(unsigned hart)
{
    if (served[hart] != jobs) {
        served[hart] = jobs;
        current_work(current_job, hart);
    }
    /* The last interrupt comes while the first hart is still waiting, and so can clear it. */
    kb_riscv_mailbox.awake[hart] = LEAVING;
    wake();
}

const struct kb_cores kb_board_cores = {start, sleep, wake, park};
