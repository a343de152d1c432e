#include "board/ini_file.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include <ini.h>

#include "io/text.h"

enum { HEADING_MAX = 48, MESSAGE_MAX = 1024 }; /* inih cuts longer headings short */

/* Each heading and setting is compared with those before it. No board comes near this many. */
enum { SETTINGS_MAX = 2000 };

struct reader {
    const char *path;
    struct bytes rest;
    unsigned line, settings;
    bool at_heading;
    struct ini_section *first, *last;
};

const struct ini_entry *ini_find(const struct ini_section *section, const char *key)
{
    for (const struct ini_entry *entry = section->entries; entry; entry = entry->next)
        if (strcmp(entry->key, key) == 0)
            return entry;
    return NULL;
}

const char *ini_place(const struct ini_section *section, const char *key)
{
    const struct ini_entry *entry = key ? ini_find(section, key) : NULL;
    return text_of("%s:%u", section->path, entry ? entry->line : section->line);
}

const char *ini_title(const struct ini_section *section)
{
    return text_of("[%s%s%s]", section->kind, *section->name ? " " : "", section->name);
}

void ini_fail(const struct ini_section *section, const char *key, const char *format, ...)
{
    char message[MESSAGE_MAX];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    fail("%s: %s", ini_place(section, key), message);
}

/* The line with spaces for tabs and no-break spaces, and without its comment. */
static const char *content_of(struct bytes line)
{
    char *content = allocate(line.size + 1);
    size_t length = 0;
    for (; line.size; line = bytes_from(line, 1)) {
        bool wide_space = bytes_start_with(line, bytes_of_text("\u00a0"));
        line = bytes_from(line, wide_space);
        char next = (char)(wide_space || line.data[0] == '\t' ? ' ' : line.data[0]);
        if (strchr("#;", next) && (!length || content[length - 1] == ' '))
            break;
        if (length || next != ' ')
            content[length++] = next;
    }
    while (length && content[length - 1] == ' ')
        content[--length] = '\0';
    return content;
}

/* Gives inih one line, without the indent that it would take for a continued value. It reports no
 * headings, so each is followed by a setting without a name, which it does report. */
static char *next_line(char *line, int room, void *context)
{
    struct reader *reader = context;
    struct bytes raw;
    if (reader->at_heading)
        return memcpy(line, "=", sizeof "=");
    if (!text_take_line(&reader->rest, &raw))
        return NULL;

    const char *content = content_of(raw);
    size_t length = strlen(content), separator = strcspn(content, "=:");
    reader->line++;
    reader->at_heading = *content == '[';

    size_t most = reader->at_heading ? HEADING_MAX : (size_t)room - 3;
    if (length > most)
        fail("%s:%u: the line is longer than %zu characters; shorten it", reader->path,
             reader->line, most);
    if (reader->at_heading ? strcspn(content, "]") != length - 1
                           : length && (separator == 0 || separator == length))
        fail("%s:%u: \"%s\" is neither a [section] nor a `key = value`; start a comment with #",
             reader->path, reader->line, content);
    return memcpy(line, content, length + 1);
}

static const char *canonical(const char *word, size_t length)
{
    char *copy = allocate(length + 1);
    for (size_t i = 0; i < length; i++)
        copy[i] = (char)(word[i] == '_' ? '-' : tolower((unsigned char)word[i]));
    return copy;
}

/* Without the spaces and the pair of quotation marks around it. */
static const char *bare(const char *text)
{
    text += strspn(text, " ");
    int length = (int)strlen(text);
    while (length && text[length - 1] == ' ')
        length--;
    if (length >= 2 && strchr("\"'", *text) && text[length - 1] == *text)
        return text_of("%.*s", length - 2, text + 1);
    return text_of("%.*s", length, text);
}

static void add_section(struct reader *reader, const char *heading)
{
    struct ini_section *section = allocate(sizeof *section);
    size_t length = strcspn(heading, " .:");
    *section = (struct ini_section){
        .path = reader->path,
        .kind = canonical(heading, length),
        .name = bare(heading + length + (heading[length] != 0)),
        .line = reader->line,
    };
    for (const struct ini_section *other = reader->first; other; other = other->next)
        if (strcmp(other->kind, section->kind) == 0 && strcasecmp(other->name, section->name) == 0)
            ini_fail(section, NULL, "%s is already on line %u; merge the two, or rename one",
                     ini_title(section), other->line);

    *(reader->last ? &reader->last->next : &reader->first) = section;
    reader->last = section;
}

static void add_entry(struct reader *reader, const char *key, const char *value)
{
    if (!reader->last)
        fail("%s:%u: `%s` stands before any section; put a heading such as [board] above it",
             reader->path, reader->line, key);

    struct ini_entry **end = &reader->last->entries;
    for (; *end; end = &(*end)->next)
        if (strcmp((*end)->key, key) == 0)
            fail("%s:%u: `%s` is already set on line %u; keep one of the two", reader->path,
                 reader->line, key, (*end)->line);
    *end = allocate(sizeof **end);
    **end = (struct ini_entry){reader->last, key, value, reader->line, NULL};
}

static int take_setting(void *context, const char *heading, const char *key, const char *value)
{
    struct reader *reader = context;
    if (++reader->settings > SETTINGS_MAX)
        fail("%s:%u: the file passes the limit of %s headings and settings; check that it is the "
             "right one",
             reader->path, reader->line, grouped(SETTINGS_MAX));
    if (reader->at_heading)
        add_section(reader, bare(heading));
    else
        add_entry(reader, canonical(key, strlen(key)), bare(value));
    reader->at_heading = false;
    return 1;
}

const struct ini_section *ini_read(const char *path, struct bytes text)
{
    struct reader reader = {.path = path, .rest = text_plain(text)};
    if (memchr(reader.rest.data, 0, reader.rest.size) ||
        ini_parse_stream(next_line, &reader, take_setting, &reader) != 0)
        fail("%s: this is not an INI file; give the board's board.ini", path);
    return reader.first;
}
