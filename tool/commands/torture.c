/* `torture`: proves on a simulated device that a board's layout survives power cuts. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/command.h"
#include "sim/torture.h"
#include "simulation/device.h"
#include "simulation/specimens.h"

static const char *scenario_text(const struct sequence *sequence)
{
    return text_of("%s%s", scenarios[sequence->scenario].name,
                   sequence->other_place ? "@start" : "");
}

/* One line that is rewritten on a terminal, and one line a scenario elsewhere. */
static void show_progress(const struct torture *torture, uint32_t operations)
{
    bool done = torture->now.first_cut == operations;
    bool terminal = isatty(STDOUT_FILENO);

    if (done || terminal)
        printf("%s%-22s cut %4u of %-4u %12s sequences so far%s", terminal ? "\r" : "",
               scenario_text(&torture->now), torture->now.first_cut, operations,
               grouped(torture->sequences), done ? "\n" : "");
    fflush(stdout);
}

static struct sequence parse_sequence(const char *text)
{
    char *rest = strcpy(allocate(strlen(text) + 1), text); /* NOLINT(*.strcpy): it has the room */
    const char *words[4];
    struct sequence sequence = {0};

    for (size_t i = 0; i < 4; i++)
        words[i] = rest ? strsep(&rest, ":") : "";
    sequence.other_place = strchr(words[0], '@');
    while (scenarios[sequence.scenario].name && strcmp(scenario_text(&sequence), words[0]) != 0)
        sequence.scenario++;
    while (sequence.tear < TEAR_KINDS && strcmp(tear_names[sequence.tear], words[2]) != 0)
        sequence.tear++;
    if (rest || !scenarios[sequence.scenario].name || sequence.tear == TEAR_KINDS ||
        !parse_number(words[1], &sequence.first_cut) ||
        !parse_number(words[3], &sequence.second_cut))
        fail(
            "--replay: \"%s\" is not a sequence; a failed run prints one, such as install:7:weak:2",
            text);
    return sequence;
}

static int report_failure(const struct torture *torture, const char *board, uint32_t size)
{
    const struct sequence *now = &torture->now;

    printf("\nFAILED: %s\nreplay: keelboot torture%s%s%s --seed %" PRIu64 " --replay %s:%u:%s:%u\n",
           torture->life.failure, board ? " --board " : "", board ? board : "",
           size ? text_of(" --image-size %u", size) : "", torture->seed, scenario_text(now),
           now->first_cut, tear_names[now->tear], now->second_cut);
    return EXIT_REFUSED;
}

static int run(const struct arguments *arguments)
{
    const char *path = option_text(arguments, "board");
    const char *replay = option_text(arguments, "replay");
    uint32_t size = option_number(arguments, "image-size", 512, UINT32_MAX, 0);
    const struct board *board = simulated_board(path);
    struct torture *torture = allocate(sizeof *torture);

    torture->seed = option_number(arguments, "seed", 0, UINT32_MAX, 1);
    torture->one_in = option_number(arguments, "one-in", 1, UINT32_MAX, 1);
    torture->progress = show_progress;
    torture->life.device = simulated_device(board);
    specimens_make(&torture->life, board, size, torture->seed);

    printf("%s: seed %" PRIu64 ", images of %s and %s bytes\n", board->path, torture->seed,
           grouped(torture->life.images[0][0][0].size),
           grouped(torture->life.images[1][0][0].size));
    if (!(replay ? torture_one(torture, parse_sequence(replay)) : torture_all(torture)))
        return report_failure(torture, path, size);
    printf("survived %s sequences of power cuts\n", grouped(torture->sequences));
    return EXIT_DONE;
}

static const struct option_spec options[] = {
    {"board", "b", "FILE", "the layout; else that of `keelboot sim`", OPTION_OPTIONAL},
    {"seed", NULL, "N", "for the images and the torn bits; 1 if not given", OPTION_OPTIONAL},
    {"image-size", NULL, "N", "of the larger image, up to the limit; else a few sectors",
     OPTION_OPTIONAL},
    {"one-in", NULL, "N", "make only one in N of the second cuts", OPTION_OPTIONAL},
    {"replay", NULL, "SEQUENCE", "run only this one, as a failure prints it", OPTION_OPTIONAL},
    {0},
};

const struct command command_torture = {
    .name = "torture",
    .summary = "Cut the power everywhere in a simulated board's updates",
    .example = "--board board.ini",
    .details =
        "Power fails inside every flash operation of download, install, confirm, revert and\n"
        "fall-back, in five ways, and then inside every operation of each recovery. The "
        "exit\nstatus is 1 if the right image does not boot whole, or the counter is wrong.",
    .options = options,
    .run = run,
};
