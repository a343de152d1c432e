#include "cores/cluster.h"

#include <err.h>
#include <inttypes.h>
#include <string.h>
#include <ucontext.h>

#include "base/seeded.h"
#include "cores/chip.h"
#include "keelboot/cores.h"

enum { PAGE = 0x1000, HOST_STACK = 1 << 20 };

struct core {
    struct emulator *emulator;
    ucontext_t context;
    bool runnable;
    uint32_t lines[CLUSTER_LINES_HELD]; /* their addresses */
};

struct cluster {
    struct rig *rig;
    struct cluster_model model;
    struct core cores[KB_CORES_MAX], *current;
    uint32_t work, job;
    unsigned busy;      /* workers */
    bool asleep, woken; /* core 0 */
    uint64_t port_free; /* when the flash port has served every request so far */
    uint64_t seed;
};

/* makecontext() passes no pointer. */
static struct cluster the;

static uint64_t *clock_of(const struct core *core)
{
    return &core->emulator->tally.cycles;
}

static uint64_t later(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* Returns when the calling core is the one that is furthest behind. */
static void yield(void)
{
    struct core *from = the.current;
    struct core *next = from->runnable ? from : NULL;

    for (struct core *core = the.cores; core < the.cores + the.model.cores; core++)
        if (core->runnable && (!next || *clock_of(core) < *clock_of(next)))
            next = core;
    if (!next)
        errx(2, "every core waits for another");
    the.current = next;
    if (next != from)
        swapcontext(&from->context, &next->context);
}

static void run_worker(void)
{
    struct core *first = the.cores;

    for (struct core *self = the.current;; yield()) {
        struct call call = EMULATOR_CALL(self->emulator, "bench_worker", the.job,
                                         (uint32_t)(self - first), the.work);
        if (call.stack > KB_WORKER_STACK)
            errx(1, "a worker takes %" PRIu32 " bytes of stack", call.stack);
        self->runnable = false;
        if (!--the.busy && !first->runnable) {
            *clock_of(first) = later(*clock_of(first), *clock_of(self) + CLUSTER_WAKE_CYCLES);
            first->runnable = true;
        }
    }
}

static void start(uint64_t count)
{
    if (the.busy)
        errx(1, "the workers are started twice");
    the.woken = false;
    for (unsigned i = 1; i < count && i < the.model.cores; i++, the.busy++) {
        *clock_of(&the.cores[i]) = *clock_of(the.cores) + CLUSTER_START_CYCLES;
        the.cores[i].runnable = true;
    }
}

static void wake(void)
{
    uint64_t heard = *clock_of(the.current) + CLUSTER_WAKE_CYCLES;

    the.woken = true;
    if (the.asleep && heard < *clock_of(the.cores))
        *clock_of(the.cores) = heard;
}

static bool nap(void)
{
    if (!the.woken) {
        *clock_of(the.cores) += CLUSTER_NAP_CYCLES;
        the.asleep = true;
        yield();
        the.asleep = false;
    }
    bool woken = the.woken;
    the.woken = false;
    return woken;
}

static void on_write(uc_engine *engine, uint64_t offset, unsigned size, uint64_t value,
                     void *context)
{
    (void)engine, (void)size, (void)context;

    switch (offset / sizeof(uint32_t)) {
    case CLUSTER_WORK:
        the.work = (uint32_t)value;
        break;
    case CLUSTER_JOB:
        the.job = (uint32_t)value;
        break;
    case CLUSTER_START:
        start(value);
        break;
    case CLUSTER_WAKE:
        wake();
        break;
    case CLUSTER_PARK:
        the.cores->runnable = !the.busy;
        yield();
        break;
    default:
        errx(2, "the cluster has no register at offset %#" PRIx64, offset);
    }
}

static uint64_t on_read(uc_engine *engine, uint64_t offset, unsigned size, void *context)
{
    (void)engine, (void)size, (void)context;
    return offset / sizeof(uint32_t) == CLUSTER_SLEEP ? nap() : (uint32_t)seeded_next(&the.seed);
}

static void on_block(uc_engine *engine, uint64_t address, uint32_t size, void *context)
{
    (void)engine, (void)address, (void)size, (void)context;
    if (the.busy)
        yield();
}

/* A core stalls until the port has served all earlier requests, and then its own. */
static void on_flash_read(uc_engine *engine, uc_mem_type type, uint64_t address, int size,
                          int64_t value, void *context)
{
    struct core *core = context;
    (void)engine, (void)type, (void)value;

    for (uint64_t line = address / CLUSTER_LINE; line * CLUSTER_LINE < address + (unsigned)size;
         line++) {
        uint32_t *held = &core->lines[line % CLUSTER_LINES_HELD];
        if (*held != line * CLUSTER_LINE)
            *clock_of(core) = the.port_free =
                later(*clock_of(core), the.port_free) + the.model.line_cycles;
        *held = (uint32_t)line * CLUSTER_LINE;
    }
}

static void attach(struct core *core)
{
    const struct board_flash *device = the.rig->device;
    uc_engine *engine = core->emulator->engine;
    uc_hook hook;

    if (uc_mmio_map(engine, CLUSTER_REGISTERS, PAGE, on_read, NULL, on_write, NULL) ||
        uc_hook_add(engine, &hook, UC_HOOK_BLOCK, __extension__(void *) on_block, NULL, 1, 0) ||
        (the.model.line_cycles &&
         uc_hook_add(engine, &hook, UC_HOOK_MEM_READ, __extension__(void *) on_flash_read, core,
                     device->flash.base, device->flash.base + device->size - 1)))
        errx(2, "the emulator cannot add a core to the cluster");
}

static void open_worker(struct core *core, const char *core_name, const char *elf_path)
{
    const struct board_flash *device = the.rig->device;

    core->emulator = emulator_open(core_name, elf_path);
    emulator_join(core->emulator, the.rig->emulator);
    if (uc_mem_map_ptr(core->emulator->engine, device->flash.base, device->size, UC_PROT_READ,
                       the.rig->flash) ||
        getcontext(&core->context))
        errx(2, "the emulator cannot give a worker the flash");
    core->context.uc_stack = (stack_t){.ss_sp = allocate(HOST_STACK), .ss_size = HOST_STACK};
    makecontext(&core->context, run_worker, 0);
}

struct cluster *cluster_open(struct rig *rig, const char *core_name, const char *elf_path,
                             struct cluster_model model)
{
    the = (struct cluster){.rig = rig, .model = model, .current = the.cores};
    the.cores[0] = (struct core){.emulator = rig->emulator, .runnable = true};
    for (unsigned i = 1; i < model.cores; i++)
        open_worker(&the.cores[i], core_name, elf_path);
    for (unsigned i = 0; i < model.cores; i++)
        attach(&the.cores[i]);
    return &the;
}

struct boot_run cluster_boot(struct cluster *cluster)
{
    cluster->port_free = 0;
    for (unsigned i = 0; i < cluster->model.cores; i++)
        memset(cluster->cores[i].lines, 0xff, sizeof cluster->cores[i].lines);

    struct boot_run run = rig_boot(cluster->rig);
    if (cluster->busy)
        errx(1, "the boot ends with %u workers not parked", cluster->busy);
    return run;
}
