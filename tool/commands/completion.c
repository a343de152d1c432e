/* Completion for bash and zsh, from the tables that drive the parser. */
#include <string.h>

#include "cli/command.h"
#include "io/file.h"

static const char *replaced(const char *text, const char *characters, const char *replacement)
{
    struct buffer out = {0};
    for (; *text; text++)
        buffer_printf(&out, "%s", strchr(characters, *text) ? replacement : text_of("%c", *text));
    return buffer_text(&out);
}

/* The words that an option takes, or NULL if it is no choice. */
static const char *choices_of(const struct option_spec *spec)
{
    return spec->values && strchr(spec->values, '|') ? replaced(spec->values, "|", " ") : NULL;
}

static const char *case_pattern(const struct command *command)
{
    return command->alias ? text_of("%s|%s", command->name, command->alias) : command->name;
}

static void print_bash_command(struct buffer *out, const struct command *command)
{
    struct buffer names = {0};
    buffer_printf(out, "    %s)\n        case $previous in\n", case_pattern(command));
    for (const struct option_spec *spec = command->options; spec->name; spec++) {
        if (spec->use == OPTION_REFUSED)
            continue;
        buffer_printf(&names, "--%s ", spec->name);
        if (choices_of(spec))
            buffer_printf(out, "        --%s%s) words='%s' ;;\n", spec->name,
                          spec->letter ? text_of("|-%s", spec->letter) : "", choices_of(spec));
    }
    buffer_printf(out, "        esac\n        options='%s--help' ;;\n", buffer_text(&names));
}

/* Where it offers nothing, bash offers file names. */
static void print_bash(struct buffer *out)
{
    buffer_printf(out, "# Made by `keelboot completion`.\n_keelboot() {\n"
                       "    local current=$2 previous=$3 words='' options=''\n"
                       "    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
                       "    case ${COMP_WORDS[1]} in\n");
    for (size_t i = 0; commands[i]; i++)
        print_bash_command(out, commands[i]);
    buffer_printf(out,
                  "    esac\n    if ((COMP_CWORD == 1)) || [[ ${COMP_WORDS[1]} == help ]]; then\n"
                  "        words='");
    for (size_t i = 0; commands[i]; i++)
        buffer_printf(out, "%s ", commands[i]->name);
    buffer_printf(out, "help version'\n    elif [[ $current == -* ]]; then\n"
                       "        words=$options\n    fi\n"
                       "    COMPREPLY=($(compgen -W \"$words\" -- \"$current\"))\n}\n"
                       "complete -o default -F _keelboot keelboot\n");
}

/* For use inside single quotes, where _arguments gives brackets and colons a meaning. */
static const char *zsh_text(const char *text)
{
    text = replaced(replaced(replaced(text, "[", "\\["), "]", "\\]"), ":", "\\:");
    return replaced(text, "'", "'\\''");
}

static void print_zsh_option(struct buffer *out, const struct option_spec *spec, const char *name)
{
    buffer_printf(out, " \\\n        '%s%s[%s]", spec->use == OPTION_REPEATED ? "*" : "", name,
                  zsh_text(spec->help));
    if (choices_of(spec))
        buffer_printf(out, ":value:(%s)", choices_of(spec));
    else if (spec->values)
        buffer_printf(out, ":%s:_files", replaced(zsh_text(spec->values), " ", ":_files:"));
    buffer_printf(out, "'");
}

static void print_zsh(struct buffer *out)
{
    buffer_printf(out, "#compdef keelboot\n# Made by `keelboot completion`.\nlocal -a names=(\n");
    for (size_t i = 0; commands[i]; i++)
        buffer_printf(out, "    '%s:%s'\n", commands[i]->name, zsh_text(commands[i]->summary));
    buffer_printf(out, ")\nif ((CURRENT == 2)) || [[ $words[2] == help ]]; then\n"
                       "    _describe command names\n    return\nfi\n"
                       "shift words\n((CURRENT--))\ncase $words[1] in\n");
    for (size_t i = 0; commands[i]; i++) {
        buffer_printf(out, "%s)\n    _arguments '*:file:_files'", case_pattern(commands[i]));
        for (const struct option_spec *spec = commands[i]->options; spec->name; spec++) {
            if (spec->use == OPTION_REFUSED)
                continue;
            print_zsh_option(out, spec, text_of("--%s%s", spec->name, spec->values ? "=" : ""));
            if (spec->letter)
                print_zsh_option(out, spec, text_of("-%s", spec->letter));
        }
        buffer_printf(out, " ;;\n");
    }
    buffer_printf(out, "esac\n");
}

static int run(const struct arguments *arguments)
{
    struct buffer out = {0};
    (option_equals(arguments, "shell", "zsh") ? print_zsh : print_bash)(&out);
    file_write(arguments->operand_count ? arguments->operands[0] : "-", buffer_bytes(&out));
    return EXIT_DONE;
}

static const struct option_spec options[] = {
    {"shell", NULL, "bash|zsh", "the shell to complete in", OPTION_REQUIRED},
    {0},
};

const struct command command_completion = {
    .name = "completion",
    .summary = "Write a shell's completion of commands and options",
    .operands = "[OUT]",
    .example = "--shell bash keelboot.bash",
    .options = options,
    .run = run,
};
