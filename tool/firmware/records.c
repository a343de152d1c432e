#include "firmware/records.h"

#include <ctype.h>
#include <string.h>

#include "io/text.h"

enum { TELLING_DIGITS = 8, SAMPLE_SIZE = 1 << 20 };

static bool starts_like(const struct record_format *format, struct bytes line)
{
    if (!line.size || toupper(line.data[0]) != format->mark)
        return false;
    size_t digits = 0;
    for (size_t i = 1; i < line.size && digits < TELLING_DIGITS; i++) {
        if (isxdigit(line.data[i]))
            digits++;
        else if (!isblank(line.data[i]))
            return false;
    }
    return digits == TELLING_DIGITS;
}

const struct record_format *records_detect(struct bytes text)
{
    if (text.size > SAMPLE_SIZE)
        text.size = SAMPLE_SIZE;
    for (struct bytes line; text_take_line(&text, &line);) {
        for (size_t i = 0; i < line.size; i++) {
            if (starts_like(&intel_hex_format, bytes_from(line, i)))
                return &intel_hex_format;
            if (starts_like(&srecord_format, bytes_from(line, i)))
                return &srecord_format;
            if (!strchr("\"' \t", line.data[i])) /* a quoted record is damaged, yet not raw code */
                break;
        }
        for (size_t i = 0; i < line.size; i++)
            if (iscntrl(line.data[i]) && !isspace(line.data[i]))
                return NULL;
    }
    return NULL;
}

void records_fail(const struct record_reader *reader, const char *problem)
{
    fail("%s:%zu: %s; build or copy the %s file again", reader->path, reader->line_number, problem,
         reader->format->name);
}

static bool next_line(struct record_reader *reader)
{
    while (text_take_line(&reader->rest, &reader->line)) {
        reader->line_number++;
        if (reader->line.size && !strchr("#;/", reader->line.data[0]))
            return true;
    }
    return false;
}

bool records_next(struct record_reader *reader)
{
    if (!next_line(reader))
        return false;
    const struct record_format *format = reader->format;
    if (toupper(reader->line.data[0]) != format->mark)
        records_fail(reader, text_of("the line does not start with '%c'", format->mark));

    struct buffer *record = &reader->record;
    record->size = 0;
    if (!hex_decode(bytes_from(reader->line, format->digits_start), record))
        records_fail(reader, "the record is cut off, or has more than hexadecimal digits");
    if (!record->size || record->size != record->data[0] + format->uncounted)
        records_fail(reader, "the record is cut off, or is not as long as it says");
    uint8_t sum = 0;
    for (size_t i = 0; i < record->size; i++)
        sum = (uint8_t)(sum + record->data[i]);
    if (sum != format->sum)
        records_fail(reader, "the record's checksum is wrong");
    return true;
}

void records_finish(struct record_reader *reader, bool closed)
{
    if (!closed)
        records_fail(reader, "there is no closing record, so the file is cut off");
    while (next_line(reader))
        if (starts_like(reader->format, reader->line))
            fail("%s:%zu: records follow the closing one; merge files with a tool such as "
                 "srec_cat, not by joining their text",
                 reader->path, reader->line_number);
}

uint32_t big_endian(const uint8_t *bytes, size_t size)
{
    uint32_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | bytes[i];
    return value;
}
