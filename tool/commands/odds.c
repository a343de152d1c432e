/* `odds`: from a wanted chance of detection to the settings of a sampled boot, and back. */
#include "estimate/odds.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "io/buffer.h"
#include "keelboot/parts.h"

enum { DEFAULT_CELL = 256 };

static const char *const kind_names[CHANGE_KINDS] = {"contiguous", "scattered", "chosen"};
static const char *const kind_texts[CHANGE_KINDS] = {"in one run", "scattered at random",
                                                     "placed by an attacker"};

static double wanted_probability(const struct arguments *arguments)
{
    const char *text = option_text(arguments, "detect");
    char *end;
    double value = strtod(text, &end) / (strchr(text, '%') ? 100 : 1);

    if ((*end && strcmp(end, "%") != 0) || !(value > 0 && value < 1))
        fail("--detect %s: give a probability above 0 and below 1, such as 0.99 or 99%%; only a "
             "check of every part is certain",
             text);
    return value;
}

static struct sampling sampling_from_options(const struct arguments *arguments)
{
    struct sampling sampling = {
        .size = option_number(arguments, "size", 1, INT32_MAX, 0),
        .cell = option_number(arguments, "cell", KB_CELL_MIN, KB_CELL_MAX, DEFAULT_CELL),
        .parts = option_number(arguments, "parts", 2, KB_PARTS_MAX, 0),
    };
    if (sampling.cell % KB_CELL_MIN)
        fail("--cell %u: give a multiple of the hash's block, %u", sampling.cell, KB_CELL_MIN);
    if (sampling.parts && (sampling.parts - 1) * sampling.cell >= sampling.size)
        fail("--parts %u: %s bytes have fewer cells than that; lower --parts or --cell",
             sampling.parts, grouped(sampling.size));
    if (option_is_set(arguments, "sample") && !sampling.parts)
        fail("--sample: say of how many parts, with --parts N");
    sampling.sample = option_number(arguments, "sample", 1, sampling.parts - 1, 0);
    return sampling;
}

static void choose(struct sampling *sampling, const struct arguments *arguments, uint32_t bytes)
{
    enum change kind = CHANGE_CONTIGUOUS;
    for (enum change other = 0; other < CHANGE_KINDS; other++)
        kind = option_equals(arguments, "kind", kind_names[other]) ? other : kind;

    if (!odds_choose(sampling, kind, bytes, wanted_probability(arguments)) ||
        odds_bytes_hashed(sampling) >= sampling->size)
        fail("--detect %s: for %s bytes %s, no sample is less work than the whole; use `check = "
             "parts`, or ask for less",
             option_text(arguments, "detect"), grouped(bytes), kind_texts[kind]);
    printf("[payload]\ncheck = sampled\nparts = %u\ncell = %u\nsample = %u\n\n", sampling->parts,
           sampling->cell, sampling->sample);
}

/* Rounded down, and never up to 100. */
static void print_chances(const struct sampling *sampling, uint32_t bytes)
{
    printf("It finds a change of %s bytes with a probability of\n", grouped(bytes));
    for (enum change kind = 0; kind < CHANGE_KINDS; kind++) {
        double millionths = floor(odds_of_detection(sampling, kind, bytes) * 1e6 + 1e-6);
        printf("  %11.4f%%  %s\n", fmin(millionths, 999999) / 1e4, kind_texts[kind]);
    }
}

static void print_least_changes(const struct sampling *sampling, double wanted)
{
    printf("With a probability of %.10g%% it finds a change of at least\n", 100 * wanted);
    for (enum change kind = 0; kind < CHANGE_KINDS; kind++) {
        uint32_t bytes = odds_least_change(sampling, kind, wanted);
        printf("  %12s  bytes %s\n", bytes ? grouped(bytes) : "no number of", kind_texts[kind]);
    }
}

static int run(const struct arguments *arguments)
{
    struct sampling sampling = sampling_from_options(arguments);
    uint32_t bytes = option_number(arguments, "change", 1, sampling.size, 0);
    double wanted = option_is_set(arguments, "detect") ? wanted_probability(arguments) : 0;

    if ((sampling.sample > 0) + (bytes > 0) + (wanted > 0) != 2)
        fail("odds: give two of --change, --detect and --sample, and the third is worked out");
    if (!sampling.sample)
        choose(&sampling, arguments, bytes);
    printf("Each boot checks %u of %u parts, and hashes about %s of %s bytes.\n", sampling.sample,
           sampling.parts, grouped(odds_bytes_hashed(&sampling)), grouped(sampling.size));
    if (bytes)
        print_chances(&sampling, bytes);
    else
        print_least_changes(&sampling, wanted);
    return EXIT_DONE;
}

static const struct option_spec options[] = {
    {"size", NULL, "BYTES", "of the image's header and payload", OPTION_REQUIRED},
    {"change", NULL, "BYTES", "the size of the change to find", OPTION_OPTIONAL},
    {"detect", NULL, "P", "the probability for one boot: 0.99 or 99%", OPTION_OPTIONAL},
    {"kind", NULL, "contiguous|scattered|chosen", "the change to plan for; else contiguous",
     OPTION_OPTIONAL},
    {"sample", NULL, "K", "the parts that one boot checks", OPTION_OPTIONAL},
    {"parts", NULL, "N", "the parts in all; else the best number", OPTION_OPTIONAL},
    {"cell", NULL, "BYTES", "the unit of interleaving; 256 if not given", OPTION_OPTIONAL},
    {0},
};

const struct command command_odds = {
    .name = "odds",
    .summary = "Work out what a sampled boot detects",
    .example = "--size 0x100000 --change 4096 --detect 99%",
    .details = "Give two of --change, --detect and --sample. Each reset is a new draw, so a sample "
               "finds\ndamage; it does not stop an attacker who can write the running slot.",
    .options = options,
    .run = run,
};
