/* What Intel HEX and S-record files share: lines that are a mark and then pairs of digits. */
#ifndef TOOL_FIRMWARE_RECORDS_H
#define TOOL_FIRMWARE_RECORDS_H

#include "io/buffer.h"

struct record_format {
    const char *name;
    char mark;
    size_t digits_start; /* in the line */
    size_t uncounted;    /* bytes of a record that its first byte does not count */
    uint8_t sum;         /* of all its bytes */
};

extern const struct record_format intel_hex_format, srecord_format;

struct record_reader {
    const struct record_format *format;
    const char *path;
    struct bytes rest;
    size_t line_number;
    struct bytes line;
    struct buffer record; /* decoded, from the count to the checksum */
};

/* The format of the first line that starts like a record, or NULL if binary data comes first. */
const struct record_format *records_detect(struct bytes text);

/* Moves to the next record, past empty lines and comments, and checks its length and sum. */
bool records_next(struct record_reader *reader);

_Noreturn void records_fail(const struct record_reader *reader, const char *problem);

/* Call after the closing record, or at the end of the text if there was none. */
void records_finish(struct record_reader *reader, bool closed);

uint32_t big_endian(const uint8_t *bytes, size_t size);

#endif
