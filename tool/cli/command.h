/* A subcommand is a table of options and a function. The table drives both parsing and --help. */
#ifndef TOOL_CLI_COMMAND_H
#define TOOL_CLI_COMMAND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum option_use {
    OPTION_OPTIONAL, /* if given twice, the last one counts */
    OPTION_REQUIRED,
    OPTION_REPEATED,
    OPTION_REFUSED, /* another tool has it; `help` says why this one does not */
};

struct option_spec {
    const char *name;   /* without the dashes */
    const char *letter; /* the short form, or NULL */
    const char *values; /* NULL for a switch; "FILE"; "TYPE VALUE" for two; "a|b" for a choice */
    const char *help;
    enum option_use use;
};

struct arguments;

struct command {
    const char *name, *alias;
    const char *summary;
    const char *operands; /* "IN OUT"; a word in [brackets] may be left out; NULL for none */
    const char *example;  /* what follows "keelboot NAME " */
    const char *details;  /* a paragraph for --help, or NULL */
    const struct option_spec *options;             /* ends with {0} */
    int (*run)(const struct arguments *arguments); /* returns the exit status */
};

/* Every command, and then NULL. The manual page and the shells' completion are made from this. */
extern const struct command *const commands[];

#define TOOL_PURPOSE                                                                               \
    "Makes keys, and signs, checks and examines firmware images in MCUboot's format."

/* One option as it was typed. */
struct option_given {
    const struct option_spec *spec;
    const char *value, *second_value;
};

struct arguments {
    const struct command *command;
    struct option_given *options; /* in the order given */
    size_t option_count;
    const char **operands; /* followed by NULL */
    size_t operand_count;
};

bool asks_for_help(const char *word);
const char *command_usage(const struct command *command); /* what follows "keelboot NAME" */
void command_print_help(const struct command *command);
int command_run(const struct command *command, int count, char **words);

/* These find an option by its long name, and fail with a message if its value does not suit. */
bool option_is_set(const struct arguments *arguments, const char *name);
size_t option_count(const struct arguments *arguments, const char *name);
const char *option_text(const struct arguments *arguments, const char *name); /* or NULL */
const char *option_text_at(const struct arguments *arguments, const char *name, size_t index);
bool option_equals(const struct arguments *arguments, const char *name, const char *value);
uint32_t option_number(const struct arguments *arguments, const char *name, uint32_t least,
                       uint32_t most, uint32_t fallback);
void option_exclude(const struct arguments *arguments, const char *name, const char *other);

/* As if one of the command's options had been typed last. */
void option_add(struct arguments *arguments, const char *name, const char *value);

/* Decimal, or with the prefix 0x, 0o or 0b. False if it is no number or does not fit. */
bool parse_number(const char *text, uint32_t *number);

#endif
