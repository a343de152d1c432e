#include "images/trailer.h"

#include "keelboot/port.h"

enum { MAGIC_SIZE = 16 };

static uint32_t magic_room(uint32_t unit)
{
    return unit > MAGIC_SIZE ? unit : MAGIC_SIZE;
}

struct bytes trailer_magic(uint32_t unit)
{
    if (unit == TRAILER_SMALLEST_UNIT)
        return bytes_of_text("\x77\xc2\x95\xf3\x60\xd2\xef\x7f\x35\x52\x50\x0f\x2c\xb6\x79\x80");
    struct buffer magic = {0};
    buffer_append_le(&magic, unit, 2);
    buffer_append(&magic,
                  bytes_of_text("\x2d\xe1\x5d\x29\x41\x0b\x8d\x77\x67\x9c\x11\x0f\x1f\x8a"));
    return buffer_bytes(&magic);
}

uint32_t trailer_flag_distance(uint32_t unit)
{
    return unit + magic_room(unit);
}

uint64_t trailer_reserve(uint32_t unit, uint64_t progress)
{
    /* image_ok and copy_done; for a swap, its kind and its size too. */
    return progress + (progress ? 4 : 2) * unit + magic_room(unit);
}

bool trailer_find(struct bytes bytes, uint32_t *unit, bool *confirmed)
{
    for (*unit = TRAILER_SMALLEST_UNIT; *unit <= KB_WRITE_MAX; *unit *= 2) {
        uint32_t size = trailer_flag_distance(*unit);
        if (bytes.size >= size &&
            bytes_equal(bytes_from(bytes, bytes.size - MAGIC_SIZE), trailer_magic(*unit))) {
            *confirmed = bytes.data[bytes.size - size] == TRAILER_FLAG_SET;
            return true;
        }
    }
    return false;
}
