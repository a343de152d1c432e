/* A command's --help, made from its table of options. */
#include <stdio.h>
#include <string.h>

#include "cli/command.h"
#include "io/buffer.h"

enum { HELP_COLUMN = 32 };

bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static void print_option(const struct option_spec *spec)
{
    int width = printf("  %s --%s %s", spec->letter ? text_of("-%s,", spec->letter) : "   ",
                       spec->name, spec->values ? spec->values : "");
    if (width >= HELP_COLUMN) {
        putchar('\n');
        width = 0;
    }
    printf("%*s%s%s\n", HELP_COLUMN - width, "", spec->help,
           spec->use == OPTION_REPEATED ? " (may be repeated)" : "");
}

const char *command_usage(const struct command *command)
{
    struct buffer out = {0};
    for (const struct option_spec *spec = command->options; spec->name; spec++)
        if (spec->use == OPTION_REQUIRED)
            buffer_printf(&out, " --%s %s", spec->name, spec->values);
    buffer_printf(&out, " [OPTION]...");
    if (command->operands)
        buffer_printf(&out, " %s", command->operands);
    return buffer_text(&out);
}

void command_print_help(const struct command *command)
{
    printf("usage: keelboot %s%s\n\n%s.\n", command->name, command_usage(command),
           command->summary);
    if (command->details)
        puts(command->details);
    putchar('\n');
    for (const struct option_spec *spec = command->options; spec->name; spec++)
        if (spec->use != OPTION_REFUSED)
            print_option(spec);
    printf("\nexample:\n  keelboot %s %s\n", command->name, command->example);
}
