/* Measures the ordinary boot of one bootloader on several cores, and prints the figures as
 * NAME=VALUE. It fails unless the image runs, and a changed one does not. */
#include <err.h>
#include <inttypes.h>

#include "cli/command.h"
#include "cores/cluster.h"
#include "io/file.h"
#include "keelboot/cores.h"

enum { IMAGE_MAX = 16 << 20, VECTOR_CHANGED = 100 };

static struct boot_run boot(struct cluster *cluster)
{
    struct boot_run run = cluster_boot(cluster);
    if (!run.jumped || run.entry == UINT32_MAX)
        errx(1, "nothing runs: %s", kb_status_text(run.status));
    return run;
}

static int run(const struct arguments *arguments)
{
    const char **operands = arguments->operands;
    const struct cluster_model model = {
        .cores = option_number(arguments, "cores", 1, KB_CORES_MAX, 1),
        .line_cycles = option_number(arguments, "line-cycles", 0, UINT16_MAX, 0),
    };
    struct rig *rig = rig_open(operands[0], operands[1], operands[2]);
    struct cluster *cluster = cluster_open(rig, operands[0], operands[1], model);

    rig_program(rig, KB_PRIMARY, file_read(operands[3], IMAGE_MAX));
    boot(cluster);
    struct boot_run ordinary = boot(cluster);
    printf("cycles=%" PRIu64 " flash=%" PRIu32 " stack=%" PRIu32 " boot_gap=%" PRIu64 "\n",
           ordinary.cycles, rig->emulator->program.flash, ordinary.stack, ordinary.longest_gap);

    if (option_is_set(arguments, "refusal")) {
        rig_slot(rig, KB_PRIMARY)[rig->board->images[0].header_size + VECTOR_CHANGED] ^= 1;
        if (cluster_boot(cluster).jumped)
            errx(1, "an image with a flipped bit runs");
    }
    return EXIT_DONE;
}

static const struct option_spec options[] = {
    {"cores", NULL, "N", "how many cores exist; 1 if not given", OPTION_OPTIONAL},
    {"line-cycles", NULL, "N", "the shared flash port's time for 16 bytes; else ideal memory",
     OPTION_OPTIONAL},
    {"refusal", NULL, NULL, "also check that a changed image is refused", OPTION_OPTIONAL},
    {0},
};

int main(int argc, char **argv)
{
    static const struct command command = {
        .name = "measure-cores",
        .summary = "Measure a whole boot on several emulated cores",
        .operands = "CORE ELF BOARD IMAGE",
        .example = "--cores 8 m4 cores-sha256.elf board.ini 1048576.bin",
        .options = options,
        .run = run,
    };
    return command_run(&command, argc - 1, argv + 1);
}
