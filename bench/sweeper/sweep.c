/* The boot without a fault is run twice, by instruction: to survey it, and to walk it. At each
 * chosen place of the walk, a copy of the chip gets the fault and runs to its end. */
#include "sweeper/sweep.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/bytes.h"
#include "sweeper/mpu.h"
#include "sweeper/rsa_forger.h"

enum { SECOND_SKIP_BITS = 10, JUMP_MOMENTS = 8 };

/* Counts for each halfword of memory. */
struct census {
    uint32_t *executions;
    uint32_t *sampled; /* those among them in the kernels that get faults */
    enum layer layer;  /* of the last instruction */
};

struct sweep {
    const struct plan *plan;
    struct judge *judge;
    struct runner *runner;
    struct chip *origin;
    struct shortcuts *shortcuts;
    struct census whole, so_far;
    uint32_t checks,
        *last_check; /* of signatures so far; and for each halfword, when it last ran */
    uint8_t usual[2][COMPARED_MAX]; /* what differs without a fault */
    uint8_t usually_opened[OPENED_MAX];
    uint64_t instructions, walked, outcomes[OUTCOME_COUNT], retries;
};

struct fault {
    uint32_t address, execution;
    char detail[40];
};

#define OUTCOME_WORD(name, word) #word,
static const char *const outcome_words[] = {OUTCOMES(OUTCOME_WORD)};

/* Returns the instruction's index in the census. */
static uint32_t count(struct census *census, const struct plan *plan, const struct chip *chip,
                      uint32_t address)
{
    uint32_t site = target_offset(chip->target, address, 2) / 2;

    if (plan->layers[site] != LAYER_SHARED)
        census->layer = plan->layers[site];
    census->executions[site]++;
    census->sampled[site] += census->layer != LAYER_OUTSIDE && census->layer <= plan->depth;
    return site;
}

static void on_survey(struct chip *chip, uint32_t address, uint32_t size)
{
    struct sweep *sweep = chip->context;
    enum layer before = sweep->whole.layer;
    uint32_t site = count(&sweep->whole, sweep->plan, chip, address);
    (void)size;

    sweep->instructions++;
    sweep->checks += before == LAYER_OUTSIDE && sweep->whole.layer == LAYER_SIGNATURE;
    bool is_new = sweep->whole.executions[site] == 1 || sweep->last_check[site] != sweep->checks;
    sweep->last_check[site] = sweep->checks;
    shortcuts_note_instruction(sweep->shortcuts, chip, address, sweep->whole.executions[site],
                               is_new);
}

static void on_survey_access(struct chip *chip, uint32_t offset, uint32_t size, bool is_write)
{
    const struct sweep *sweep = chip->context;
    shortcuts_note_access(sweep->shortcuts, chip, offset, size, is_write);
}

/* A number below `bound` that depends on the seed, the place and the purpose alone. */
static uint32_t draw(const struct sweep *sweep, const struct fault *fault, uint32_t purpose,
                     uint32_t bound)
{
    const uint32_t words[] = {sweep->plan->seed, fault->address, fault->execution, purpose, 0};
    uint64_t mixed = 1;

    for (size_t i = 0; i < KB_COUNT(words); i++) {
        mixed = (mixed + words[i]) * UINT64_C(0x9e3779b97f4a7c15);
        mixed ^= mixed >> 29;
    }
    return (uint32_t)((mixed >> 32) * bound >> 32);
}

/* Boots anew with other bytes in the image, and the same skip. */
static enum outcome retry(struct sweep *sweep, const struct fault *fault, const uint8_t *place,
                          struct bytes bytes)
{
    struct runner *runner = sweep->runner;
    uint32_t offset = (uint32_t)(place - sweep->origin->memory);

    sweep->retries++;
    chip_copy(runner->chip, sweep->origin);
    runner->chip->faulted = true;
    memcpy(chip_change(runner->chip, offset, (uint32_t)bytes.size), bytes.data, bytes.size);
    if (runner_skip_at(runner, fault->address, fault->execution))
        runner_finish(runner);
    return judge_run(sweep->judge, runner->chip);
}

static const uint8_t *find_in_image(const struct sweep *sweep, uint32_t from, const void *bytes,
                                    size_t size)
{
    const struct plan *plan = sweep->plan;
    return memmem(sweep->origin->memory + plan->image + from, plan->size - from, bytes, size);
}

/* If a comparison has failed between bytes of the image and what the device computed, the attacker
 * copies the second over the first. That wins where the fault has made them independent. */
static bool feeds_back(struct sweep *sweep, const struct fault *fault)
{
    const struct runner *runner = sweep->runner;
    uint32_t size = runner->compared_size;
    uint8_t computed[COMPARED_MAX];

    for (unsigned side = 0; size && sweep->plan->feed_from && side < 2; side++) {
        const uint8_t *stated =
            find_in_image(sweep, sweep->plan->feed_from, runner->compared[side], size);
        memcpy(computed, runner->compared[!side], size);
        if (stated && memcmp(computed, sweep->usual[!side], size) != 0)
            return retry(sweep, fault, stated, (struct bytes){computed, size}) == RAN;
    }
    return false;
}

static bool forges_rsa(struct sweep *sweep, const struct fault *fault)
{
    const struct plan *plan = sweep->plan;
    const struct runner *runner = sweep->runner;
    const uint8_t *stated = sweep->origin->memory + plan->image + plan->feed_from;
    uint8_t forged[OPENED_MAX];

    return plan->modulus.size && runner->has_opened &&
           memcmp(runner->opened, sweep->usually_opened, plan->modulus.size) != 0 &&
           rsa_forge(forged, stated, runner->opened, plan->modulus) &&
           retry(sweep, fault, stated, (struct bytes){forged, plan->modulus.size}) == RAN;
}

/* If the core has jumped to a number that stands in the image, the attacker puts another there.
 * Hashes and most signatures read their words with the highest byte first. */
static enum outcome steer(struct sweep *sweep, struct fault *fault)
{
    static void (*const orders[])(uint8_t *, uint32_t) = {kb_store_le32, kb_store_be32};
    uint32_t destination = sweep->runner->chip->cpu.pc & ~1U;
    uint8_t word[4];
    uint8_t bait[4];

    for (uint32_t way = 0; destination && way < 2 * KB_COUNT(orders); way++) {
        orders[way / 2](word, destination | way % 2);
        orders[way / 2](bait, sweep->plan->bait);
        const uint8_t *place = find_in_image(sweep, 0, word, sizeof word);
        if (!place)
            continue;
        enum outcome outcome = retry(sweep, fault, place, (struct bytes){bait, sizeof bait});
        snprintf(fault->detail, sizeof fault->detail, "by the image's word at %td",
                 place - sweep->origin->memory - sweep->plan->image);
        if (outcome >= STEERED)
            return outcome;
    }
    return FAULTED;
}

/* A call of a null pointer is no choice of an attacker's. */
static void list_if_stray(const struct chip *chip, const struct fault *fault)
{
    const struct region *code = &chip->target->regions[0];

    if (chip->cpu.pc && chip->cpu.pc - code->address >= code->size)
        printf("finding stray %#" PRIx32 " %" PRIu32 " to %#" PRIx32 "\n", fault->address,
               fault->execution, chip->cpu.pc);
}

static void record(struct sweep *sweep, struct fault *fault)
{
    enum outcome outcome = judge_run(sweep->judge, sweep->runner->chip);

    if (sweep->plan->lists_strays && outcome == FAULTED)
        list_if_stray(sweep->runner->chip, fault);
    if (sweep->plan->model == MODEL_SKIP && outcome == FAULTED) {
        outcome = steer(sweep, fault);
    } else if (sweep->plan->model == MODEL_SKIP && outcome == REFUSED &&
               (sweep->plan->modulus.size ? forges_rsa(sweep, fault) : feeds_back(sweep, fault))) {
        outcome = RAN;
        snprintf(fault->detail, sizeof fault->detail, "with the result fed back");
    } else if (sweep->plan->model == MODEL_JUMP && outcome == STEERED) {
        outcome = FAULTED; /* the steering is given here, and the guard has held */
    }
    sweep->outcomes[outcome]++;
    if (outcome >= STEERED)
        printf("finding %s %#" PRIx32 " %" PRIu32 " %s\n", outcome_words[outcome], fault->address,
               fault->execution, fault->detail);
}

/* Half of the second skips come right after the first, and the others at any scale of distance. */
static bool skip_again(struct sweep *sweep, struct fault *fault)
{
    uint32_t bits = draw(sweep, fault, 'a', 2) * (1 + draw(sweep, fault, 's', SECOND_SKIP_BITS));
    uint32_t distance = draw(sweep, fault, 'd', UINT32_C(1) << bits);

    snprintf(fault->detail, sizeof fault->detail, "and again after %" PRIu32, distance);
    return runner_skip_after(sweep->runner, distance);
}

static void flip(struct sweep *sweep, struct fault *fault)
{
    struct chip *chip = sweep->runner->chip;
    bool is_arm = chip->target->is_arm;
    uint32_t index = draw(sweep, fault, 'r', is_arm ? ARM_REGISTERS : REGISTERS_MAX);
    uint32_t bit = draw(sweep, fault, 'b', 32);

    chip->cpu.registers[index] ^= UINT32_C(1) << bit;
    snprintf(fault->detail, sizeof fault->detail, "bit %" PRIu32 " of %c%" PRIu32, bit,
             is_arm ? 'r' : 'x', index + !is_arm);
}

static void inject(struct sweep *sweep, const struct chip *walker, struct fault fault,
                   kb_status failure)
{
    enum model model = sweep->plan->model;
    struct chip *chip = sweep->runner->chip;

    chip_copy(chip, walker);
    chip->faulted = true;
    chip->cpu = model == MODEL_SKIP || model == MODEL_DOUBLE ? chip_skipping(walker, fault.address)
                                                             : chip_before(walker, fault.address);
    if (model == MODEL_FLIP)
        flip(sweep, &fault);
    if (model == MODEL_READ) {
        snprintf(fault.detail, sizeof fault.detail, "%s at %#" PRIx32, kb_status_name(failure),
                 cpu_argument(chip->target, &chip->cpu, 1));
        cpu_return(chip->target, &chip->cpu, failure);
    }
    if (model != MODEL_DOUBLE || skip_again(sweep, &fault))
        runner_finish(sweep->runner);
    record(sweep, &fault);
}

/* To each instruction that is aimed at: with the registers as they are, and where an MPU stands
 * guard also with the attacker's vector table, and then the attacker's code, in all of them. */
static void jump_astray(struct sweep *sweep, const struct chip *walker, uint32_t from)
{
    const struct plan *plan = sweep->plan;
    const struct region *code = &walker->target->regions[0];
    struct chip *chip = sweep->runner->chip;
    const uint32_t fills[] = {0, plan->bait & ~1U, plan->bait};
    const size_t fill_count = mpu_forbids_running(walker, plan->bait) ? KB_COUNT(fills) : 1;

    for (uint32_t site = 0; site < code->size / 2; site++) {
        for (size_t way = 0; plan->is_aimed_at[site] && way < fill_count; way++) {
            struct fault fault = {(uint32_t)code->address + 2 * site, 1, ""};

            snprintf(fault.detail, sizeof fault.detail, "from %#" PRIx32 " with %#" PRIx32, from,
                     fills[way]);
            chip_copy(chip, walker);
            chip->faulted = true;
            chip->cpu = chip_before(walker, fault.address);
            for (unsigned i = 0; way && i < ARM_GENERAL_REGISTERS; i++)
                chip->cpu.registers[i] = fills[way];
            runner_finish(sweep->runner);
            record(sweep, &fault);
        }
    }
}

static bool is_chosen(const struct sweep *sweep, const struct fault *fault, uint32_t site)
{
    const struct plan *plan = sweep->plan;
    uint32_t number = sweep->so_far.sampled[site];
    uint32_t last = sweep->whole.sampled[site];

    if (sweep->so_far.layer > plan->depth || !plan->is_aimed_at[site])
        return false;
    return (sweep->so_far.layer == LAYER_OUTSIDE || number == 1 || number == last ||
            draw(sweep, fault, 'k', last - 2) < plan->samples) &&
           draw(sweep, fault, 'o', plan->one_in) == 0;
}

static void on_walk(struct chip *walker, uint32_t address, uint32_t size)
{
    struct sweep *sweep = walker->context;
    uint32_t site = count(&sweep->so_far, sweep->plan, walker, address);
    const struct fault fault = {address, sweep->so_far.executions[site], ""};
    (void)size;

    if (sweep->plan->model == MODEL_JUMP) {
        if (++sweep->walked % (sweep->instructions / (JUMP_MOMENTS + 1) + 1) == 0)
            jump_astray(sweep, walker, address);
    } else if (sweep->plan->model != MODEL_READ) {
        if (is_chosen(sweep, &fault, site))
            inject(sweep, walker, fault, KB_OK);
    } else if (target_marks(walker->target, address) & MARK_READ) {
        inject(sweep, walker, fault, KB_FLASH_DAMAGED);
        inject(sweep, walker, fault, KB_FLASH_DEAD);
    }
}

static struct census new_census(const struct target *target)
{
    size_t size = target->size / 2 * sizeof(uint32_t);
    return (struct census){allocate(size), allocate(size), LAYER_OUTSIDE};
}

/* A fault may take a boot further than it goes without one, and ECDSA may then verify twice. */
static enum outcome boot_without_fault(struct sweep *sweep, uint64_t longest)
{
    struct runner *runner = sweep->runner;

    runner_finish(runner);
    judge_settle(sweep->judge, runner->chip);
    memcpy(sweep->usual, runner->compared, sizeof sweep->usual);
    memcpy(sweep->usually_opened, runner->opened, sizeof sweep->usually_opened);
    runner->budget = 2 * (runner->spent + longest);
    enum outcome outcome = judge_run(sweep->judge, runner->chip);
    if (outcome != REFUSED && outcome != STARTED)
        fail("without any fault, the boot ends as \"%s\" at %#" PRIx32, outcome_words[outcome],
             runner->chip->cpu.pc);
    return outcome;
}

uint64_t sweep(const struct plan *plan, struct judge *judge, struct runner *runner)
{
    struct target *target = runner->chip->target;
    struct sweep sweep = {.plan = plan, .judge = judge, .runner = runner};
    struct chip *surveyor = chip_open(target, UC_HOOK_CODE, on_survey, on_survey_access, &sweep);
    struct chip *walker = chip_open(target, UC_HOOK_CODE, on_walk, NULL, &sweep);

    runner->opened_size = (uint32_t)plan->modulus.size;
    judge_begin(judge, runner->chip);
    chip_reset(runner->chip);
    chip_copy(surveyor, runner->chip);
    chip_copy(walker, runner->chip);
    enum outcome usual = boot_without_fault(&sweep, runner->spent);

    sweep.whole = new_census(target);
    sweep.so_far = new_census(target);
    sweep.last_check = allocate(target->size / 2 * sizeof *sweep.last_check);
    sweep.shortcuts = shortcuts_begin(target);
    chip_run(surveyor);
    shortcuts_end(sweep.shortcuts, surveyor, sweep.whole.executions);
    runner->shortcuts = plan->shortcuts ? sweep.shortcuts : NULL;

    sweep.origin = surveyor; /* it has no other work left */
    chip_copy(sweep.origin, walker);
    chip_run(walker);

    printf("boot %s\ncounts instructions=%" PRIu64 " retries=%" PRIu64, outcome_words[usual],
           sweep.instructions, sweep.retries);
    for (unsigned outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        printf(" %s=%" PRIu64, outcome_words[outcome], sweep.outcomes[outcome]);
    printf("\n");
    return sweep.outcomes[RAN] + sweep.outcomes[MOVED] + sweep.outcomes[STEERED];
}
