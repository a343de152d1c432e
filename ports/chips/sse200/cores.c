/* The second core as a worker. */
#include "keelboot/cores.h"

#include "chips/mps2/mps2.h"
#include "chips/sse200/sse200.h"

enum { SYST_ON_WITH_INTERRUPT = 7 };

static kb_work *volatile current_work;
static void *volatile current_job;

static void start(unsigned count, kb_work *work, void *job)
{
    if (count < 2)
        return;
    current_work = work;
    current_job = job;
    KB_REGISTER(SSE200_INITSVTOR1) = (uint32_t)kb_sse200_vectors;
    kb_barrier();
    KB_REGISTER(MHU_CORE1 + MHU_SET) = MHU_RING;
    KB_REGISTER(SSE200_CPUWAIT) = 0;
}

/* With PRIMASK set, an interrupt ends WFI and is not taken. */
static bool sleep(void)
{
    __asm__ volatile("cpsid i" ::: "memory");
    NVIC_ISER(0) = 1 << MHU_IRQ;
    SYST_RVR = AN521_HERTZ / 1000;
    SYST_CVR = 0;
    SYST_CSR = SYST_ON_WITH_INTERRUPT;
    __asm__ volatile("dsb\n\twfi" ::: "memory");
    SYST_CSR = 0;

    uint32_t rung = KB_REGISTER(MHU_CORE0 + MHU_STATUS) & MHU_RING;
    KB_REGISTER(MHU_CORE0 + MHU_CLEAR) = rung;
    NVIC_ICER(0) = 1 << MHU_IRQ;
    NVIC_ICPR(0) = 1 << MHU_IRQ;
    SCB_ICSR = ICSR_PENDSTCLR;
    kb_barrier();
    __asm__ volatile("cpsie i" ::: "memory");
    return rung;
}

static void wake(void)
{
    kb_barrier();
    KB_REGISTER(MHU_CORE0 + MHU_SET) = MHU_RING;
}

/* The ring is withdrawn before `awake` is read, so the core cannot slip into the job unseen. */
static void park(unsigned count)
{
    (void)count;
    KB_REGISTER(MHU_CORE1 + MHU_CLEAR) = MHU_RING;
    kb_barrier();
    while (KB_REGISTER(MHU_CORE1 + MHU_STATUS) & MHU_AWAKE)
        __asm__ volatile("wfe" ::: "memory");
    KB_REGISTER(MHU_CORE0 + MHU_CLEAR) = MHU_RING;
    kb_barrier();
}

/* Only assembly calls it. */
__attribute__((used)) void kb_sse200_work(void)
{
    if (!kb_core_guard()) /* each core has its own MPU */
        current_work(current_job, 1);
    kb_core_unguard();
}

const struct kb_cores kb_board_cores = {start, sleep, wake, park};
