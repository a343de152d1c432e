#include "images/trailer.h"

#include "sim/plan.h"

enum { MAGIC_SIZE = 16 };

static uint32_t magic_room(uint32_t unit)
{
    return unit > MAGIC_SIZE ? unit : MAGIC_SIZE;
}

struct bytes trailer_magic(uint32_t unit)
{
    uint8_t *magic = allocate(MAGIC_SIZE);
    plan_trailer_magic(magic, (uint16_t)unit);
    return (struct bytes){magic, MAGIC_SIZE};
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
