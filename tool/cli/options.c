/* The values of parsed options. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "io/buffer.h"
#include "io/report.h"

size_t option_count(const struct arguments *arguments, const char *name)
{
    size_t count = 0;
    for (size_t i = 0; i < arguments->option_count; i++)
        count += strcmp(arguments->options[i].spec->name, name) == 0;
    return count;
}

bool option_is_set(const struct arguments *arguments, const char *name)
{
    return option_count(arguments, name) > 0;
}

const char *option_text_at(const struct arguments *arguments, const char *name, size_t index)
{
    for (size_t i = 0; i < arguments->option_count; i++)
        if (strcmp(arguments->options[i].spec->name, name) == 0 && index-- == 0)
            return arguments->options[i].value;
    return NULL;
}

const char *option_text(const struct arguments *arguments, const char *name)
{
    size_t count = option_count(arguments, name);
    return count ? option_text_at(arguments, name, count - 1) : NULL;
}

void option_add(struct arguments *arguments, const char *name, const char *value)
{
    const struct option_spec *spec = arguments->command->options;
    while (strcmp(spec->name, name) != 0)
        spec++;
    struct option_given *options = allocate((arguments->option_count + 1) * sizeof *options);
    for (size_t i = 0; i < arguments->option_count; i++)
        options[i] = arguments->options[i];
    options[arguments->option_count++] = (struct option_given){spec, value, NULL};
    arguments->options = options;
}

bool option_equals(const struct arguments *arguments, const char *name, const char *value)
{
    const char *text = option_text(arguments, name);
    return text && strcmp(text, value) == 0;
}

uint32_t option_number(const struct arguments *arguments, const char *name, uint32_t least,
                       uint32_t most, uint32_t fallback)
{
    const char *text = option_text(arguments, name);
    uint32_t number = fallback;
    if (text && (!parse_number(text, &number) || number < least || number > most))
        fail("--%s: \"%s\" is not a number from %" PRIu32 " to %" PRIu32
             "; write it in decimal without leading zeros, or as 0x...",
             name, text, least, most);
    return number;
}

void option_exclude(const struct arguments *arguments, const char *name, const char *other)
{
    if (option_is_set(arguments, name) && option_is_set(arguments, other))
        fail("--%s and --%s exclude each other; leave one out", name, other);
}

bool parse_number(const char *text, uint32_t *number)
{
    int base = 10;
    if (text[0] == '0' && text[strspn(text, "0")]) {
        /* A bare leading zero is octal to some tools and decimal to others. */
        int prefix = tolower((unsigned char)text[1]);
        if (prefix != 'x' && prefix != 'o' && prefix != 'b')
            return false;
        base = prefix == 'x' ? 16 : prefix == 'o' ? 8 : 2;
        text += 2;
    }
    if (!*text || text[strspn(text, "0123456789abcdefABCDEF")])
        return false;
    char *end;
    unsigned long long value = strtoull(text, &end, base);
    *number = (uint32_t)value;
    return !*end && value <= UINT32_MAX;
}
