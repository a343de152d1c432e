/* Options whose value has a unit: "64MHz", "1.5 M", "20ms". */
#ifndef TOOL_CLI_QUANTITY_H
#define TOOL_CLI_QUANTITY_H

#include "cli/command.h"

struct unit {
    const char *suffix;
    double factor;
};

/* Each ends with {0}. */
extern const struct unit units_of_hertz[], units_of_bytes[], units_of_microseconds[];

/* UINT32_MAX if the option is not given. */
uint32_t option_quantity(const struct arguments *arguments, const char *name,
                         const struct unit *units, uint32_t least, const char *example);

#endif
