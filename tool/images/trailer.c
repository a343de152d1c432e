#include "images/trailer.h"

#include "keelboot/port.h"

enum { MAGIC_SIZE = 16, SMALLEST_UNIT = 8, FLAG_SET = 1 };

static uint32_t magic_room(uint32_t unit)
{
    return unit > MAGIC_SIZE ? unit : MAGIC_SIZE;
}

static void append_magic(struct buffer *trailer, uint32_t unit)
{
    if (unit == SMALLEST_UNIT) {
        buffer_append(trailer, bytes_of_text("\x77\xc2\x95\xf3\x60\xd2\xef\x7f"
                                             "\x35\x52\x50\x0f\x2c\xb6\x79\x80"));
    } else {
        buffer_append_le(trailer, unit, 2);
        buffer_append(trailer,
                      bytes_of_text("\x2d\xe1\x5d\x29\x41\x0b\x8d\x77\x67\x9c\x11\x0f\x1f\x8a"));
    }
}

struct bytes trailer_make(uint32_t unit, uint8_t erased, bool confirmed)
{
    struct buffer trailer = {0};
    if (confirmed)
        *buffer_fill(&trailer, erased, unit + magic_room(unit) - MAGIC_SIZE) = FLAG_SET;
    append_magic(&trailer, unit);
    return buffer_bytes(&trailer);
}

uint64_t trailer_reserve(uint32_t unit, uint64_t progress)
{
    /* image_ok and copy_done; for a swap, its kind and its size too. */
    return progress + (progress ? 4 : 2) * unit + magic_room(unit);
}

bool trailer_find(struct bytes bytes, uint32_t *unit, bool *confirmed)
{
    for (*unit = SMALLEST_UNIT; *unit <= KB_WRITE_MAX; *unit *= 2) {
        uint32_t size = *unit + magic_room(*unit);
        if (bytes.size >= size && bytes_equal(bytes_from(bytes, bytes.size - MAGIC_SIZE),
                                              trailer_make(*unit, 0, false))) {
            *confirmed = bytes.data[bytes.size - size] == FLAG_SET;
            return true;
        }
    }
    return false;
}
