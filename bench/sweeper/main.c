/* Sets up one device step by step, and sweeps its next boot. scripts/glitch calls this. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/bytes.h"
#include "cli/command.h"
#include "io/file.h"
#include "storage/area.h"
#include "sweeper/spills.h"

enum { FILE_MAX = 16 << 20, BAIT_MIN = 1024 };

static const uint64_t boot_budget = UINT64_C(4000000000);

struct setup {
    struct plan plan;
    struct judge judge;
    struct runner *runner;
    unsigned index; /* of the image that the steps are about */
};

static uint32_t number_of(const char *text)
{
    uint32_t number;
    if (!parse_number(text, &number))
        fail("\"%s\" is not a number", text);
    return number;
}

/* The rest of the slot is words that lead to the attacker's code, should one be taken for a vector,
 * or a read run on too far. */
static void write_slot(struct setup *setup, unsigned slot, const char *path, bool request)
{
    struct chip *chip = setup->runner->chip;
    const struct board *board = chip->target->board;
    const struct kb_slots *slots = &board->slots[setup->index];
    const struct kb_area *area = &slots->slot[slot];
    const uint8_t *magic = board->config.layout.trailer_magic;
    struct bytes image = file_read(path, FILE_MAX);
    uint32_t offset = target_flash_offset(chip->target, area->flash, area->address, area->size);
    uint32_t start = slot == KB_SECONDARY ? slots->places[0] : 0;
    uint32_t end = start + kb_round_up((uint32_t)image.size, 4);

    if (offset == NOWHERE)
        fail("%s: a slot shares a 4K page with other memory, and cannot be emulated", board->path);
    if (image.size + BAIT_MIN > slots->limit)
        fail("%s: the slots of %s are too small for this image", path, board->path);
    for (uint32_t at = 0; at < area->size; at++)
        if (chip->memory[offset + at] != area->flash->erased)
            *chip_change(chip, offset + at, 1) = area->flash->erased;
    memcpy(chip_change(chip, offset + start, (uint32_t)image.size), image.data, image.size);
    setup->plan.bait = (area->address + end) | chip->target->is_arm;
    for (uint32_t at = end; at < start + slots->limit / 4 * 4; at += 4)
        kb_store_le32(chip_change(chip, offset + at, 4), setup->plan.bait);
    if (request)
        memcpy(chip_change(chip, offset + area->size - 16, 16), magic, 16);
    setup->plan.image = offset + start;
    setup->plan.size = (uint32_t)image.size;
}

static void boot(struct runner *runner)
{
    chip_reset(runner->chip);
    runner_finish(runner);
    if (runner->chip->ending != LEFT)
        fail("a genuine image does not start: the boot ends at %#" PRIx32
             ". Check the keys; if it waits for a peripheral there, give --register",
             runner->chip->cpu.pc);
}

static void take_step(struct setup *setup, const struct option_given *step)
{
    struct target *target = setup->runner->chip->target;
    const char *name = step->spec->name;

    if (strcmp(name, "register") == 0)
        target_fix_register(target, number_of(step->value), number_of(step->second_value));
    else if (strcmp(name, "image") == 0)
        setup->index = board_image_index(target->board, step->value);
    else if (strcmp(name, "primary") == 0)
        write_slot(setup, KB_PRIMARY, step->value, false);
    else if (strcmp(name, "secondary") == 0 || strcmp(name, "stage") == 0)
        write_slot(setup, KB_SECONDARY, step->value, strcmp(name, "stage") == 0);
    else if (strcmp(name, "boot") == 0)
        boot(setup->runner);
    else if (strcmp(name, "modulus") == 0)
        setup->plan.modulus = file_read(step->value, FILE_MAX);
    else if (strcmp(name, "permit") == 0)
        judge_permit(&setup->judge, setup->index, file_read(step->value, FILE_MAX));
}

static void read_layers(struct plan *plan, const struct target *target, const char *path)
{
    const char *text = (const char *)file_read(path, FILE_MAX).data;

    plan->layers = allocate(target->size / 2);
    plan->is_aimed_at = allocate(target->size / 2 * sizeof *plan->is_aimed_at);
    for (char *end;; text = end) {
        uint32_t offset = target_offset(target, strtoul(text, &end, 16), 2);
        if (end == text)
            return;
        unsigned long layer = strtoul(end, &end, 10);
        if (offset == NOWHERE || layer > LAYER_SIGNATURE)
            fail("%s: this is not a list of the bootloader's addresses and their layers", path);
        plan->layers[offset / 2] = (uint8_t)layer;
        plan->is_aimed_at[offset / 2] = strtoul(end, &end, 10);
    }
}

static enum model model_of(const struct arguments *arguments)
{
    static const char *const names[MODEL_COUNT] = {"skip", "double", "flip", "read", "jump"};

    for (enum model model = MODEL_SKIP; model < MODEL_COUNT; model++)
        if (option_equals(arguments, "model", names[model]))
            return model;
    return MODEL_SKIP;
}

static int run(const struct arguments *arguments)
{
    struct target *target = target_open(arguments->operands[0], arguments->operands[1]);
    struct setup setup = {.runner = runner_open(target)};

    setup.plan = (struct plan){
        .model = model_of(arguments),
        .depth = option_number(arguments, "depth", LAYER_OUTSIDE, LAYER_SIGNATURE, LAYER_SIGNATURE),
        .samples = option_number(arguments, "samples", 0, UINT32_MAX, 1),
        .one_in = option_number(arguments, "one-in", 1, UINT32_MAX, 1),
        .seed = option_number(arguments, "seed", 0, UINT32_MAX, 1),
        .shortcuts = !option_is_set(arguments, "no-shortcuts"),
        .lists_strays = option_is_set(arguments, "strays"),
    };
    read_layers(&setup.plan, target, arguments->operands[2]);
    setup.runner->budget = boot_budget;
    for (size_t i = 0; i < arguments->option_count; i++)
        take_step(&setup, &arguments->options[i]);
    setup.plan.feed_from = option_number(arguments, "feed-from", 0, setup.plan.size, 0);
    if (setup.plan.modulus.size > kb_min(OPENED_MAX, setup.plan.size - setup.plan.feed_from))
        fail("--modulus takes the key of the signature at --feed-from");
    if (option_is_set(arguments, "spills"))
        return spills_list(&setup.plan, setup.runner->chip) ? EXIT_REFUSED : EXIT_DONE;
    return sweep(&setup.plan, &setup.judge, setup.runner) ? EXIT_REFUSED : EXIT_DONE;
}

static const struct option_spec options[] = {
    {"register", NULL, "ADDRESS VALUE", "what a peripheral's register reads", OPTION_REPEATED},
    {"image", NULL, "NAME", "the board's image that the next steps are about", OPTION_REPEATED},
    {"primary", NULL, "FILE", "a step: write the primary slot", OPTION_REPEATED},
    {"secondary", NULL, "FILE", "a step: write the secondary slot", OPTION_REPEATED},
    {"stage", NULL, "FILE", "a step: the same, with a request for a trial", OPTION_REPEATED},
    {"boot", NULL, NULL, "a step: boot without a fault, into an image", OPTION_REPEATED},
    {"permit", NULL, "FILE", "an image that may run", OPTION_REPEATED},
    {"model", NULL, "skip|double|flip|read|jump", "the kind of fault", OPTION_OPTIONAL},
    {"depth", NULL, "LAYER", "the last layer that gets faults", OPTION_OPTIONAL},
    {"samples", NULL, "N", "further executions of each instruction in a kernel", OPTION_OPTIONAL},
    {"one-in", NULL, "N", "make only this share of the faults", OPTION_OPTIONAL},
    {"seed", NULL, "N", "of every choice", OPTION_OPTIONAL},
    {"feed-from", NULL, "OFFSET", "try computed values in the last image from here on",
     OPTION_OPTIONAL},
    {"modulus", NULL, "FILE", "that value is a valid block under this RSA key", OPTION_OPTIONAL},
    {"spills", NULL, NULL, "make no fault; list what puts the image on the stack", OPTION_OPTIONAL},
    {"strays", NULL, NULL, "also list each jump out of the bootloader", OPTION_OPTIONAL},
    {"no-shortcuts", NULL, NULL, "emulate every run to its end", OPTION_OPTIONAL},
    {0},
};

int main(int argc, char **argv)
{
    static const struct command command = {
        .name = "glitch-sweep",
        .summary = "Take the steps in their order, then boot once for each simulated fault",
        .operands = "BOARD ELF LAYERS",
        .details =
            "Each line of LAYERS has an instruction's address in hexadecimal; 1 outside the\n"
            "kernels, 2 in a hash, or 3 in a signature scheme; and 1 to aim at it, or 0.",
        .example = "--primary good.bin --boot --primary bad.bin board.ini boot.elf layers.txt",
        .options = options,
        .run = run,
    };
    return command_run(&command, argc - 1, argv + 1);
}
