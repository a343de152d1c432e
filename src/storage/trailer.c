#include "storage/trailer.h"

#include "base/memory.h"
#include "base/try.h"
#include "storage/area.h"

/* A flag is the byte 1. The erased bytes after it are read too, so that the noise of a torn erase
 * cannot pass for a confirmation. */
enum { FLAG_SIZE = 8 };

static enum kb_reading read_field(const struct kb_layout *layout, const struct kb_area *slot,
                                  enum kb_field field, unsigned readings)
{
    KB_OFF_STACK_AT_BOOT _Alignas(4) uint8_t bytes[KB_TRAILER_MAGIC_SIZE];
    uint32_t size = field == KB_MAGIC ? sizeof bytes : FLAG_SIZE;
    uint32_t depth = field == KB_MAGIC ? sizeof bytes : kb_trailer_depth(layout, field);

    kb_status status = kb_area_read_steady(slot, slot->size - depth, bytes, size, readings);
    if (status != KB_OK)
        return status == KB_FLASH_DEAD ? KB_SILENT : KB_GARBLED;

    unsigned from_blank = 0;
    unsigned from_set = 0;
    const uint8_t *magic = kb_known_layout(layout)->trailer_magic;
    uint8_t erased = slot->flash->erased;
    uint8_t flag = 1;
    for (uint32_t i = 0; i < size; i++, flag = erased) {
        from_blank |= bytes[i] ^ erased;
        from_set |= bytes[i] ^ (field == KB_MAGIC ? magic[i] : flag);
    }
    return !from_blank ? KB_BLANK : !from_set ? KB_SET : KB_GARBLED;
}

/* An ordinary boot meets a blank magic, and acts on nothing, so one reading of that is enough. Not
 * so with several images, where it leaves one out of a set. */
enum kb_reading kb_trailer_read(const struct kb_layout *layout, const struct kb_area *slot,
                                enum kb_field field)
{
    if (field == KB_MAGIC && kb_known_layout(layout)->image_count == 1 &&
        read_field(layout, slot, field, 1) == KB_BLANK)
        return KB_BLANK;
    return read_field(layout, slot, field, KB_STEADY_READINGS);
}

/* Not inlined, so that the buffer is not on the stack during verification. */
__attribute__((noinline)) kb_status kb_trailer_set(const struct kb_layout *layout,
                                                   const struct kb_area *slot, enum kb_field field)
{
    struct kb_units units;
    uint32_t depth = kb_trailer_depth(layout, field);
    uint32_t size = 1;

    units.bytes[0] = 1;
    if (field == KB_MAGIC) {
        size = depth;
        memset(units.bytes, slot->flash->erased, size);
        memcpy(units.bytes + size - KB_TRAILER_MAGIC_SIZE, kb_known_layout(layout)->trailer_magic,
               KB_TRAILER_MAGIC_SIZE);
    }
    return kb_area_program(slot, slot->size - depth, &units, size);
}

kb_status kb_trailer_write(const struct kb_layout *layout, const struct kb_area *slot,
                           unsigned fields)
{
    /* Whatever a glitch makes of the field, it stays in the trailer. */
    for (uint32_t turn = KB_IMAGE_OK; turn <= 4; turn++)
        if (fields >> turn % 4 & 1)
            KB_TRY(kb_trailer_set(layout, slot, (enum kb_field)(kb_opaque(turn) % 4)));
    return KB_OK;
}

bool kb_trailer_is_apart(const struct kb_layout *layout, const struct kb_area *slot, uint32_t used)
{
    struct kb_span sector;

    kb_area_sector(slot, slot->size - kb_trailer_depth(layout, KB_SWAP_INFO), &sector);
    return used <= sector.start;
}

static kb_status rewrite(const struct kb_layout *layout, const struct kb_area *slot,
                         unsigned fields)
{
    KB_TRY(kb_area_erase(slot, slot->size - kb_trailer_depth(layout, KB_SWAP_INFO), slot->size));
    if (kb_trailer_read(layout, slot, KB_MAGIC) == KB_SET)
        return KB_FLASH_DAMAGED;
    return kb_trailer_write(layout, slot, fields);
}

kb_status kb_trailer_reset(const struct kb_layout *layout, const struct kb_area *slot,
                           uint32_t used, unsigned fields)
{
    kb_status status = KB_OK;

    if (kb_trailer_is_apart(layout, slot, used))
        KB_RETRY(status, rewrite(layout, slot, fields));
    return status;
}
