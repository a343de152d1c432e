#include "zephyr/overlay.h"
#include "cli/command.h"
#include "io/file.h"

static enum overlay_partitions partitions_from(const struct arguments *arguments)
{
    if (option_is_set(arguments, "keep-partitions"))
        return PARTITIONS_KEPT;
    return option_is_set(arguments, "no-partitions-yet") ? PARTITIONS_ADDED : PARTITIONS_REPLACED;
}

static int run(const struct arguments *arguments)
{
    const struct board *board = board_load(option_text(arguments, "board"));
    const char *output = arguments->operands[0];
    unsigned index = board_image_index(board, option_text(arguments, "image"));
    unsigned slot = option_equals(arguments, "slot", "secondary") ? KB_SECONDARY : KB_PRIMARY;

    if (file_is_foreign(output, OVERLAY_BANNER))
        fail("%s: this file is not from `keelboot overlay`, and would be lost; choose another name",
             output);
    file_write(output,
               bytes_of_text(zephyr_overlay(board, index, slot, partitions_from(arguments))));
    return EXIT_DONE;
}

static const struct option_spec options[] = {
    {"board", "b", "FILE", "the board file", OPTION_REQUIRED},
    {"image", NULL, "NAME", "which application; the default is the first", OPTION_OPTIONAL},
    {"slot", NULL, "primary|secondary", "where it runs, with the direct strategy", OPTION_OPTIONAL},
    {"no-partitions-yet", NULL, NULL, "the devicetree has none of MCUboot's to replace",
     OPTION_OPTIONAL},
    {"keep-partitions", NULL, NULL, "the board file was made from the devicetree's own",
     OPTION_OPTIONAL},
    {0},
};

const struct command command_overlay = {
    .name = "overlay",
    .summary = "Turn a board file into a devicetree overlay for Zephyr",
    .operands = "OUT",
    .example = "--board board.ini keelboot.overlay",
    .details = "It replaces the partitions of the bootloader and the slots, and keeps all others.",
    .options = options,
    .run = run,
};
