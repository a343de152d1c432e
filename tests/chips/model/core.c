/* The core: Unicorn, with the resets, exceptions and time that it lacks. All of those happen
 * between two basic blocks, so an NMI comes a few instructions late, as it does on silicon. */
#include <err.h>
#include <string.h>

#include "base/bytes.h"
#include "chips/model/parts.h"

enum {
    PAGE = 0x1000,
    EXCEPTION_RETURN = 0x1ffff000, /* in place of EXC_RETURN, which Unicorn does not act on */
    CYCLES_PER_BYTE = 1,           /* of code: 2 for a short instruction and 4 for a long one */
    SECONDS_MAX = 60,
    XPSR_IT = 0x0600fc00,
};

static const int frame_registers[] = {UC_ARM_REG_R0, UC_ARM_REG_R1,  UC_ARM_REG_R2,
                                      UC_ARM_REG_R3, UC_ARM_REG_R12, UC_ARM_REG_LR,
                                      UC_ARM_REG_PC, UC_ARM_REG_XPSR};
enum { FRAME_WORDS = KB_COUNT(frame_registers), FRAME_PC = 6 };

static void must(uc_err error)
{
    if (error)
        errx(2, "Unicorn: %s", uc_strerror(error));
}

static uint32_t get(struct chip *chip, int name)
{
    uint32_t value = 0;
    must(uc_reg_read(chip->engine, name, &value));
    return value;
}

static void set(struct chip *chip, int name, uint32_t value)
{
    must(uc_reg_write(chip->engine, name, &value));
}

static uint32_t vector(struct chip *chip, unsigned number)
{
    uint32_t word = 0;
    require(chip, !uc_mem_read(chip->engine, chip->now.vtor + 4 * number, &word, sizeof word),
            "VTOR points at memory");
    return word;
}

static bool watchdog_bites(const struct chip *chip)
{
    return chip->watchdog.period && chip->time - chip->watchdog.fed_at > chip->watchdog.period;
}

static void stop(struct chip *chip)
{
    chip->stopped = true;
    uc_emu_stop(chip->engine);
}

void bus_fault(struct chip *chip)
{
    chip->now.exception = HARD_FAULT;
    if (chip->engine)
        stop(chip);
}

static void on_block(uc_engine *engine, uint64_t address, uint32_t size, void *context)
{
    struct chip *chip = context;
    const struct volatile_state *now = &chip->now;

    if (chip->destination && address == chip->destination && chip->event == CHIP_RUNS)
        chip->event = CHIP_ARRIVED;
    bool needs_attention = chip->event != CHIP_RUNS || now->exception || now->reset_requested ||
                           now->remapped || address == EXCEPTION_RETURN || watchdog_bites(chip) ||
                           chip->time > chip->deadline;

    (void)engine;
    chip->block = (uint32_t)address;
    if (needs_attention && !(get(chip, UC_ARM_REG_XPSR) & XPSR_IT))
        stop(chip);
    else
        spend(chip,
              chip->meter ? chip->meter->block(chip, chip->block, size) : size * CYCLES_PER_BYTE);
}

static void on_flash_load(uc_engine *engine, uc_mem_type type, uint64_t address, int size,
                          int64_t value, void *context)
{
    struct chip *chip = context;
    (void)engine, (void)type, (void)size, (void)value;
    chip->kind->load_flash(chip, (uint32_t)address);
}

static void on_metered_load(uc_engine *engine, uc_mem_type type, uint64_t address, int size,
                            int64_t value, void *context)
{
    struct chip *chip = context;
    (void)engine, (void)type, (void)size, (void)value;
    spend(chip, chip->meter->load(chip, (uint32_t)address));
}

static void on_ram_access(uc_engine *engine, uc_mem_type type, uint64_t address, int size,
                          int64_t value, void *context)
{
    (void)engine, (void)value;
    ram_access(context, (uint32_t)address - CHIP_RAM_BASE, (unsigned)size, type == UC_MEM_WRITE);
}

/* Flash is mapped read-only, so Unicorn itself drops the store. */
static bool on_flash_store(uc_engine *engine, uc_mem_type type, uint64_t address, int size,
                           int64_t value, void *context)
{
    (void)engine, (void)type;
    chip_store(context, (uint32_t)address, (unsigned)size, (uint32_t)value);
    return true;
}

/* Unicorn gives a peripheral only the offset into its range. */
static struct window {
    struct chip *chip;
    uint32_t base;
} windows[KB_COUNT((struct chip_kind){0}.peripherals)];

static uint64_t on_load(uc_engine *engine, uint64_t offset, unsigned size, void *context)
{
    const struct window *window = context;
    (void)engine, (void)size;
    return chip_load(window->chip, window->base + (uint32_t)offset);
}

static void on_store(uc_engine *engine, uint64_t offset, unsigned size, uint64_t value,
                     void *context)
{
    const struct window *window = context;
    (void)engine;
    chip_store(window->chip, window->base + (uint32_t)offset, size, (uint32_t)value);
}

static void map_window(struct window *window, struct chip *chip, struct chip_range range)
{
    *window = (struct window){chip, range.address};
    must(uc_mmio_map(chip->engine, range.address, range.size, on_load, window, on_store, window));
}

static void map_memory(struct chip *chip)
{
    const struct chip_kind *kind = chip->kind;
    uint32_t half = kind->flash_size / 2;

    for (uint32_t at = kind->flash_base; at < kind->flash_base + kind->flash_size; at += half) {
        must(uc_mem_map_ptr(chip->engine, at, half, UC_PROT_ALL,
                            chip->cells.bytes + cells_offset(chip, at)));
        must(uc_mem_protect(chip->engine, at, half, UC_PROT_READ | UC_PROT_EXEC));
    }
    must(uc_mem_map_ptr(chip->engine, kind->code_ram.address, kind->code_ram.size, UC_PROT_ALL,
                        chip->ram + kind->code_ram_offset));
    if (kind->code_ram.address != CHIP_RAM_BASE)
        must(uc_mem_map_ptr(chip->engine, CHIP_RAM_BASE, kind->ram_size,
                            UC_PROT_READ | UC_PROT_WRITE, chip->ram));
    must(uc_mem_map(chip->engine, EXCEPTION_RETURN, PAGE, UC_PROT_READ | UC_PROT_EXEC));

    struct window *window = windows;
    map_window(window++, chip, (struct chip_range){0xe000e000, PAGE});
    for (const struct chip_range *range = kind->peripherals; range->size; range++)
        map_window(window++, chip, *range);
}

static void hook(struct chip *chip, int type, uintptr_t callback, uint64_t first, uint64_t last)
{
    uc_hook handle;
    must(uc_hook_add(chip->engine, &handle, type, (void *)callback, chip, first, last));
}

/* A new engine has translated nothing, so it sees the flash as it is now. */
static void renew_engine(struct chip *chip)
{
    uint32_t first = chip->kind->flash_base, last = first + chip->kind->flash_size - 1;

    if (chip->engine)
        must(uc_close(chip->engine));
    must(uc_open(UC_ARCH_ARM, UC_MODE_THUMB, &chip->engine));
    must(uc_ctl_set_cpu_model(chip->engine, chip->kind->core));
    map_memory(chip);
    hook(chip, UC_HOOK_BLOCK, (uintptr_t)on_block, 1, 0);
    hook(chip, UC_HOOK_MEM_READ, (uintptr_t)on_flash_load, first, last);
    hook(chip, UC_HOOK_MEM_WRITE_PROT, (uintptr_t)on_flash_store, first, last);
    if (chip->options.parity || chip->ram_blocks_off)
        hook(chip, UC_HOOK_MEM_READ | UC_HOOK_MEM_WRITE, (uintptr_t)on_ram_access, CHIP_RAM_BASE,
             CHIP_RAM_BASE + chip->kind->ram_size - 1);
    if (chip->meter) {
        struct chip_range ram = chip->kind->code_ram;
        hook(chip, UC_HOOK_MEM_READ, (uintptr_t)on_metered_load, first, last);
        hook(chip, UC_HOOK_MEM_READ, (uintptr_t)on_metered_load, ram.address,
             ram.address + ram.size - 1);
    }
}

static void reset(struct chip *chip)
{
    registers_reset(chip);
    renew_engine(chip);
    set(chip, UC_ARM_REG_SP, vector(chip, 0));
    chip->block = vector(chip, 1);
}

static void remap(struct chip *chip)
{
    static const int others[] = {UC_ARM_REG_R4, UC_ARM_REG_R5,  UC_ARM_REG_R6,  UC_ARM_REG_R7,
                                 UC_ARM_REG_R8, UC_ARM_REG_R9,  UC_ARM_REG_R10, UC_ARM_REG_R11,
                                 UC_ARM_REG_SP, UC_ARM_REG_R0,  UC_ARM_REG_R1,  UC_ARM_REG_R2,
                                 UC_ARM_REG_R3, UC_ARM_REG_R12, UC_ARM_REG_LR,  UC_ARM_REG_APSR};
    uint32_t values[KB_COUNT(others)];

    for (size_t i = 0; i < KB_COUNT(others); i++)
        values[i] = get(chip, others[i]);
    renew_engine(chip);
    for (size_t i = 0; i < KB_COUNT(others); i++)
        set(chip, others[i], values[i]);
    chip->now.remapped = false;
}

/* The frame starts at a multiple of 8, and its last word says whether that took padding. */
#define XPSR_PADDED (1U << 9)

static void enter_exception(struct chip *chip)
{
    uint32_t frame[FRAME_WORDS];
    uint32_t padding = get(chip, UC_ARM_REG_SP) % 8;
    uint32_t top = get(chip, UC_ARM_REG_SP) - padding - (uint32_t)sizeof frame;

    for (size_t i = 0; i < FRAME_WORDS; i++)
        frame[i] = i == FRAME_PC ? chip->block : get(chip, frame_registers[i]);
    frame[FRAME_WORDS - 1] |= padding ? XPSR_PADDED : 0;
    must(uc_mem_write(chip->engine, top, frame, sizeof frame));
    ram_access(chip, top - CHIP_RAM_BASE, sizeof frame, true);
    set(chip, UC_ARM_REG_SP, top);
    set(chip, UC_ARM_REG_LR, EXCEPTION_RETURN | 1);
    chip->block = vector(chip, chip->now.exception);
    require(chip, chip->block & 1, "a vector has its Thumb bit");
    ++*(chip->now.exception == NMI ? &chip->nmis : &chip->hard_faults);
    chip->now.exception = 0;
}

static void leave_exception(struct chip *chip)
{
    uint32_t frame[FRAME_WORDS];
    uint32_t top = get(chip, UC_ARM_REG_SP);

    must(uc_mem_read(chip->engine, top, frame, sizeof frame));
    top += frame[FRAME_WORDS - 1] & XPSR_PADDED ? 4 : 0;
    frame[FRAME_WORDS - 1] &= ~XPSR_PADDED;
    for (size_t i = 0; i < FRAME_WORDS; i++)
        set(chip, frame_registers[i], frame[i]);
    set(chip, UC_ARM_REG_SP, top + (uint32_t)sizeof frame);
    chip->block = frame[FRAME_PC];
    require(chip, !(chip->block & 1), "a stacked address has no Thumb bit");
}

static void attend(struct chip *chip)
{
    if (watchdog_bites(chip)) {
        chip->watchdog_resets++;
        chip->watchdog = (struct watchdog){0};
        reset(chip);
    } else if (chip->now.reset_requested) {
        chip->software_resets++;
        if (!chip->kind->watchdog_outlasts_reset)
            chip->watchdog = (struct watchdog){0};
        reset(chip);
    } else if (chip->now.remapped) {
        remap(chip);
    } else if (chip->block == EXCEPTION_RETURN) {
        leave_exception(chip);
    } else if (chip->now.exception) {
        enter_exception(chip);
    }
    if (chip->time > chip->deadline && chip->event == CHIP_RUNS)
        chip->event = CHIP_WAITED;
}

static enum chip_event run(struct chip *chip, const char *text, uint64_t time)
{
    if (!chip->engine)
        reset(chip);
    if (chip->event == CHIP_HALTED)
        chip->time += chip->watchdog.period + 1;
    chip->event = CHIP_RUNS;
    chip->awaited = text;
    chip->output[chip->output_size = 0] = '\0';
    chip->deadline = chip->time + time;

    for (attend(chip); chip->event == CHIP_RUNS;) {
        chip->stopped = false;
        uc_err error = uc_emu_start(chip->engine, chip->block | 1, UINT32_MAX, 0, 0);
        if (require(chip, !error, uc_strerror(error)) && !chip->stopped)
            chip->event = CHIP_HALTED; /* WFI */
        if (chip->event == CHIP_RUNS)
            attend(chip);
    }
    enum chip_event event = chip->event;
    if (event == CHIP_LOST_POWER)
        chip_power_off(chip);
    return event;
}

enum chip_event chip_run(struct chip *chip, const char *text)
{
    enum chip_event event = run(chip, text, MILLISECONDS(1000 * SECONDS_MAX));

    return require(chip, event != CHIP_WAITED, "the awaited text must come") ? event : chip->event;
}

enum chip_event chip_wait(struct chip *chip, uint64_t time)
{
    return run(chip, NULL, time);
}

void chip_power_off(struct chip *chip)
{
    if (chip->engine)
        must(uc_close(chip->engine));
    chip->engine = NULL;
    chip->event = CHIP_RUNS;
    chip->watchdog = (struct watchdog){0};
    registers_reset(chip);
    memset(chip->ram, (int)(0xa5 ^ chip->cycles % 16), sizeof chip->ram);
    memset(chip->ram_written, false, sizeof chip->ram_written);
    chip->ram_blocks_off = 0;
}

void chip_make(struct chip *chip, const struct chip_kind *kind)
{
    if (chip->engine)
        must(uc_close(chip->engine));
    memset(chip, 0, sizeof *chip);
    memset(chip->cells.bytes, 0xff, sizeof chip->cells.bytes);
    chip->kind = kind;
    chip_power_off(chip);
}
