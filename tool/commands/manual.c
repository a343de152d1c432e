/* The manual page, in roff, from the tables that drive the parser. */
#include "cli/command.h"
#include "io/file.h"
#include "keelboot/version.h"

static const char closing[] =
    ".SH ENVIRONMENT\n"
    ".TP\n.B KEELBOOT_PASSPHRASE\nThe passphrase of encrypted keys.\n"
    ".SH EXIT STATUS\n"
    ".TP\n.B 0\nDone.\n"
    ".TP\n.B 1\nThe image is refused, or another check has failed.\n"
    ".TP\n.B 2\nBad usage, or a file that cannot be read or written.\n"
    ".TP\n.B 3\nThe simulated power was cut.\n"
    ".SH SEE ALSO\n"
    "The pages in\n.IR share/doc/keelboot/docs ,\nstarting with\n.IR guide/getting-started.md .\n";

/* Text that roff prints as it is, and that can be pasted into a shell. */
static const char *roff(const char *text)
{
    struct buffer out = {0};
    buffer_printf(&out, "\\&");
    for (; *text; text++) {
        const char *escape = *text == '\\'   ? "\\e"
                             : *text == '-'  ? "\\-"
                             : *text == '\'' ? "\\(aq"
                             : *text == '`'  ? "\\(ga"
                             : *text == '|'  ? "|\\:"
                             : *text == '\n' ? "\n\\&"
                                             : NULL;
        buffer_printf(&out, "%s", escape ? escape : text_of("%c", *text));
    }
    return buffer_text(&out);
}

static void print_option(struct buffer *out, const struct option_spec *spec)
{
    buffer_printf(out, ".TP\n");
    if (spec->letter)
        buffer_printf(out, "\\fB\\-%s\\fR, ", spec->letter);
    buffer_printf(out, "\\fB\\-\\-%s\\fR", roff(spec->name));
    if (spec->values)
        buffer_printf(out, " \\fI%s\\fR", roff(spec->values));
    buffer_printf(out, "\n%s%s\n", roff(spec->help),
                  spec->use == OPTION_REPEATED ? " (may be repeated)" : "");
}

static void print_command(struct buffer *out, const struct command *command)
{
    buffer_printf(out, ".SS %s\n\\fBkeelboot %s\\fR%s\n.PP\n%s.\n", command->name, command->name,
                  roff(command_usage(command)), roff(command->summary));
    if (command->alias)
        buffer_printf(out, "It is also called \\fB%s\\fR.\n", command->alias);
    if (command->details)
        buffer_printf(out, "%s\n", roff(command->details));
    for (const struct option_spec *spec = command->options; spec->name; spec++)
        if (spec->use != OPTION_REFUSED)
            print_option(out, spec);
    buffer_printf(out, ".PP\nExample:\n.RS\nkeelboot %s %s\n.RE\n", command->name,
                  roff(command->example));
}

static int run(const struct arguments *arguments)
{
    struct buffer out = {0};
    buffer_printf(&out,
                  ".TH KEELBOOT 1 \"\" \"keelboot " KB_VERSION_TEXT "\"\n.nh\n.ad l\n"
                  ".SH NAME\nkeelboot \\- sign firmware, and configure its secure bootloader\n"
                  ".SH SYNOPSIS\n\\fBkeelboot\\fR \\fICOMMAND\\fR [\\fIOPTION\\fR]...\n"
                  ".SH DESCRIPTION\n%s\n"
                  "The file name \\- is standard input or output.\n.SH COMMANDS\n",
                  roff(TOOL_PURPOSE));
    for (size_t i = 0; commands[i]; i++)
        print_command(&out, commands[i]);
    buffer_printf(&out, "%s", closing);
    file_write(arguments->operand_count ? arguments->operands[0] : "-", buffer_bytes(&out));
    return EXIT_DONE;
}

const struct command command_manual = {
    .name = "manual",
    .summary = "Write the manual page",
    .operands = "[OUT]",
    .example = "keelboot.1",
    .options = (const struct option_spec[]){{0}},
    .run = run,
};
