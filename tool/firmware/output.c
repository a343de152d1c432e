/* What the files have in common that the tool writes for a probe. */
#include <string.h>
#include <strings.h>

#include "firmware/firmware.h"

static bool has_extension(const char *path, const char *const *extensions)
{
    const char *dot = strrchr(path, '.');
    for (; dot && *extensions; extensions++)
        if (strcasecmp(dot + 1, *extensions) == 0)
            return true;
    return false;
}

bool firmware_name_is_hex(const char *path)
{
    static const char *const hex[] = {"hex", "ihex", NULL};
    static const char *const unwritten[] = {"elf", "srec", "s19", "s28", "s37", "mot", "uf2", NULL};
    if (has_extension(path, unwritten))
        fail("%s: images are not written in that format; name the output .bin or .hex", path);
    return has_extension(path, hex);
}

size_t spans_join(struct span *spans, size_t count, const uint8_t *fill)
{
    size_t last = 0;
    for (size_t i = 1; i < count; i++) {
        size_t gap = spans[i].address - spans[last].address - spans[last].content.size;
        if (gap && !fill) {
            spans[++last] = spans[i];
            continue;
        }
        struct buffer joined = {0};
        buffer_append(&joined, spans[last].content);
        buffer_fill(&joined, fill ? *fill : 0, gap);
        buffer_append(&joined, spans[i].content);
        spans[last].content = buffer_bytes(&joined);
    }
    return last + 1;
}
