/* The pass on several cores. Each works through its own share of the parts, and then takes what is
 * left of the others' from the far end. A claim is only a hint: two cores that claim a part at the
 * same moment both check it, which costs time and nothing else. So loads and stores are enough, and
 * core 0 never depends on a worker. Only a result counts, and each starts as failure. */
#include "base/memory.h"
#include "storage/area.h"
#include "verify/payload/parts_pass.h"

/* Each shared word speaks for itself; the port's start() and park() order everything else. For a
 * core without atomic instructions Clang would call a library, though a plain access is whole
 * there. */
#if __GCC_ATOMIC_SHORT_LOCK_FREE == 2
#define PUBLISH(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELAXED)
#define PEEK(place)           __atomic_load_n(&(place), __ATOMIC_RELAXED)
#else
#define PUBLISH(place, value) (*(volatile __typeof__(place) *)&(place) = (value))
#define PEEK(place)           KB_AFRESH(place)
#endif

enum { POSITIONS_MAX = KB_PARTS_MAX + 1 };

/* What a core hashes before it looks whether the work is still wanted. In a take-over the
 * owner may finish at any moment, and the boot then waits for the end of the step. */
enum { STEP = 4096, TAKE_OVER_STEP = 512 };

/* The image as plain memory, so that no worker calls a flash driver or feeds the watchdog. */
struct mapping {
    struct kb_flash flash;
    const uint8_t *bytes;
};

struct job {
    const struct kb_parts_task *task;
    struct mapping mapping;
    struct kb_image view; /* the workers' copy: core 0 writes to the image meanwhile */

    bool over; /* no further result is wanted */
    bool claimed[POSITIONS_MAX];
    uint16_t results[POSITIONS_MAX]; /* folded verdicts; KB_REFUSE until there is one */
};

static const uint8_t *map_bytes(const struct kb_flash *flash, uint32_t address, uint32_t size)
{
    (void)size;
    return ((const struct mapping *)flash)->bytes + address;
}

static kb_status read_bytes(const struct kb_flash *flash, uint32_t address, void *bytes,
                            uint32_t size)
{
    memcpy(bytes, map_bytes(flash, address, size), size);
    return KB_OK;
}

/* Half a word, since GCC 12 for RISC-V makes an atomic swap of even a relaxed store of a whole one.
 * A mismatch changes only the upper half of a verdict, and so always shows. */
static uint16_t fold(kb_verdict verdict)
{
    return (uint16_t)(verdict ^ verdict >> 16);
}

static bool is_wanted(const struct job *job, uint32_t position)
{
    return !PEEK(job->over) && PEEK(job->results[position]) == KB_REFUSE;
}

/* Not inlined, so that the cursor is not on the stack under the verifier. */
static __attribute__((noinline)) void check_part(struct job *job, uint32_t position, unsigned core,
                                                 uint32_t step)
{
    static const struct kb_trust unbuffered;
    const struct kb_image *image = core ? &job->view : job->task->image;
    const struct kb_parts *parts = &job->task->parts;
    struct kb_part_cursor cursor;
    kb_status status = KB_OK;

    kb_part_start(&cursor, parts, image, kb_task_part(job->task, position));
    while (status == KB_OK && !kb_part_is_read(&cursor) && is_wanted(job, position))
        status = kb_part_step(&cursor, parts, image, &unbuffered, step);
    kb_verdict result = kb_part_finish(&cursor, parts, image);
    if (!kb_part_is_read(&cursor))
        return;
    PUBLISH(job->results[position], fold(result));
    if (result != KB_ACCEPT + cursor.index)
        PUBLISH(job->over, true);
}

static void check_unclaimed(struct job *job, unsigned core)
{
    uint32_t count = job->task->count;
    uint32_t cores = job->task->check->core_count;
    uint32_t first = core * count / cores;
    uint32_t share = (core + 1) * count / cores - first;

    for (uint32_t turn = 0; turn < count && !PEEK(job->over); turn++) {
        /* Upwards through the share, then downwards from below it, round the ring. */
        uint32_t position = turn < share ? first + turn : first + count + share - 1 - turn;
        if (position >= count)
            position -= count;
        if (!PEEK(job->claimed[position])) {
            PUBLISH(job->claimed[position], true);
            check_part(job, position, core, STEP);
        }
    }
}

static void work(void *shared, unsigned core)
{
    struct job *job = shared;

    check_unclaimed(job, core);
    job->task->check->cores->wake();
}

/* Sleeps while workers finish, and takes over once they fall silent. Each wakes core 0 once, which
 * bounds the naps whatever the port answers. */
static void collect(struct job *job)
{
    const struct kb_parts_check *check = job->task->check;
    uint32_t naps = check->core_count;

    for (uint32_t position = 0; position < job->task->count; position++) {
        while (naps && is_wanted(job, position))
            naps = check->cores->sleep() ? naps - 1 : 0;
        if (is_wanted(job, position))
            check_part(job, position, 0, TAKE_OVER_STEP);
    }
}

static uint32_t count_matches(const struct job *job)
{
    uint32_t matched = 0;

    for (uint32_t position = 0; position < job->task->count; position++)
        matched +=
            PEEK(job->results[position]) == fold(KB_ACCEPT + kb_task_part(job->task, position));
    return matched;
}

static __attribute__((noinline)) kb_status share_out(const struct kb_parts_task *task,
                                                     const uint8_t *bytes)
{
    static const struct kb_flash_driver driver = {.read = read_bytes, .map = map_bytes};
    const struct kb_parts_check *check = task->check;
    struct job job = {.task = task, .mapping = {{.driver = &driver}, bytes}, .view = *task->image};

    job.view.area = (struct kb_area){&job.mapping.flash, 0, task->image->size};
    check->cores->start(check->core_count, work, &job);
    kb_status status = kb_check_signatures(task->image, task->trust, task->proof);
    if (status == KB_OK) {
        check_unclaimed(&job, 0);
        collect(&job);
    }
    PUBLISH(job.over, true);
    check->cores->park(check->core_count);

    /* Counted once for the verdict and once for the branch, so that a glitch has to beat both. */
    task->proof->payload = task->proof->signature + count_matches(&job);
    if (status == KB_OK && count_matches(&job) != task->count)
        return KB_PART_DIGEST;
    return status;
}

kb_status kb_pass_parallel(const struct kb_parts_task *task)
{
    const uint8_t *bytes = kb_area_map(&task->image->area, 0, task->image->size);
    return bytes ? share_out(task, bytes) : kb_pass_serial(task);
}
