/* Motorola S-records. A record is "S", a type, then a count, an address, the data and a checksum.
 */
#include <inttypes.h>

#include "firmware/pieces.h"
#include "firmware/records.h"

const struct record_format srecord_format = {
    .name = "S-record", .mark = 'S', .digits_start = 2, .uncounted = 1, .sum = 0xff};

enum role { UNKNOWN, TITLE, DATA, COUNT, END };

static const struct kind {
    enum role role;
    size_t address_size;
} kinds[] = {{TITLE, 2}, {DATA, 2},  {DATA, 3}, {DATA, 4}, {UNKNOWN, 0},
             {COUNT, 2}, {COUNT, 3}, {END, 4},  {END, 3},  {END, 2}};

void srecord_read(struct pieces *pieces, struct bytes text)
{
    struct record_reader reader = {.format = &srecord_format, .path = pieces->path, .rest = text};
    enum role role = UNKNOWN;
    uint32_t data_records = 0;
    while (role != END && records_next(&reader)) {
        size_t type = (size_t)reader.line.data[1] - '0';
        if (type >= sizeof kinds / sizeof *kinds || kinds[type].role == UNKNOWN)
            records_fail(&reader, "the record's type is unknown");
        role = kinds[type].role;

        struct bytes body = {reader.record.data + 1, reader.record.size - 2};
        if (body.size < kinds[type].address_size)
            records_fail(&reader, "the record is too short for its address");
        uint32_t address = big_endian(body.data, kinds[type].address_size);
        if (role == DATA) {
            pieces_add(pieces, address, bytes_from(body, kinds[type].address_size));
            data_records++;
        }
        if (role == COUNT && address != data_records)
            records_fail(&reader, text_of("the file counts %" PRIu32 " records but has %" PRIu32,
                                          address, data_records));
    }
    /* Some tools close with the count alone when there is no entry address. */
    records_finish(&reader, role == END || role == COUNT);
}
