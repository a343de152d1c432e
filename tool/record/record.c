#define _GNU_SOURCE /* NOLINT: for memmem() */
#include "record/record.h"

#include <stdlib.h>
#include <string.h>

#include "io/buffer.h"

static const char tables[] = {
#include "recorded_figures.inc"
    0,
};

/* What follows these first columns on their line; NULL if no line starts with them. */
static const char *find_line(const char *columns)
{
    const char *start = text_of("\n%s\t", columns);
    const char *line = memmem(tables, sizeof tables, start, strlen(start));
    return line ? line + strlen(start) : NULL;
}

/* The results come before the details, so a row's first line has its three main figures. */
bool record_row(const char *name, const char *core, struct cost_figures *figures)
{
    const char *numbers = find_line(text_of("%s\t%s", name, core));
    char *rest;
    if (!numbers)
        return false;
    figures->cycles = strtoll(numbers, &rest, 10);
    figures->flash = strtoll(rest, &rest, 10);
    figures->ram = strtoll(rest, &rest, 10);
    return true;
}

struct cost_figures record_required(const char *name, const char *core)
{
    struct cost_figures figures;
    if (!record_row(name, core, &figures))
        fail("the benchmark's record has no %s on %s; run scripts/bench --record", name, core);
    return figures;
}

int64_t record_detail(const char *name, const char *core, const char *figure)
{
    const char *number = find_line(text_of("%s\t%s\t%s", name, core, figure));
    if (!number)
        fail("the benchmark's record has no `%s` for %s on %s; run scripts/bench --record", figure,
             name, core);
    return strtoll(number, NULL, 10);
}

struct chip_figures record_chip(const char *name, const char *board)
{
    const char *numbers = find_line(text_of("%s\t%s", name, board));
    struct chip_figures figures;
    char *rest;

    if (!numbers)
        fail("the benchmark's record has no %s on %s; run scripts/bench chips --record", name,
             board);
    figures.milliseconds = strtod(numbers, &rest);
    figures.mhz = (uint32_t)strtoul(strchr(rest + 1, '\t'), NULL, 10); /* after the flash */
    return figures;
}
