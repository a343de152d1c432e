#include "cli/quantity.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "io/report.h"

const struct unit units_of_hertz[] = {{"", 1},    {"Hz", 1},    {"k", 1e3},   {"kHz", 1e3},
                                      {"M", 1e6}, {"MHz", 1e6}, {"GHz", 1e9}, {0}};
const struct unit units_of_bytes[] = {
    {"", 1},        {"K", 1 << 10},  {"KB", 1 << 10},  {"KiB", 1 << 10},
    {"M", 1 << 20}, {"MB", 1 << 20}, {"MiB", 1 << 20}, {0}};
const struct unit units_of_microseconds[] = {{"us", 1}, {"ms", 1e3}, {"s", 1e6}, {0}};

uint32_t option_quantity(const struct arguments *arguments, const char *name,
                         const struct unit *units, uint32_t least, const char *example)
{
    const char *text = option_text(arguments, name);
    char *suffix;
    if (!text)
        return UINT32_MAX;
    double number = strtod(text, &suffix);
    suffix += strspn(suffix, " ");
    for (; units->suffix; units++) {
        double value = number * units->factor;
        if (strcasecmp(suffix, units->suffix) == 0 && value >= least && value < UINT32_MAX)
            return (uint32_t)value;
    }
    fail("--%s %s: this cannot be used; give a value with its unit, such as %s", name, text,
         example);
}
