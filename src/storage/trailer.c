#include "storage/trailer.h"

#include "base/memory.h"
#include "base/try.h"
#include "storage/area.h"

/* A flag is the byte 1. The erased bytes after it are read too, so that the noise of a torn erase
 * cannot pass for a confirmation. */
enum { FLAG_SIZE = 8 };

enum kb_reading kb_trailer_read(const struct kb_layout *layout, const struct kb_area *slot,
                                enum kb_field field)
{
    uint8_t bytes[KB_TRAILER_MAGIC_SIZE];
    uint32_t size = field == KB_MAGIC ? sizeof bytes : FLAG_SIZE;
    uint32_t depth = field == KB_MAGIC ? sizeof bytes : kb_trailer_depth(layout, field);

    kb_status status = kb_area_read(slot, slot->size - depth, bytes, size);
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

/* Not inlined, so that the buffer is not on the stack during verification. */
__attribute__((noinline)) kb_status kb_trailer_set(const struct kb_layout *layout,
                                                   const struct kb_area *slot, enum kb_field field)
{
    uint8_t unit[KB_WRITE_MAX];
    uint32_t depth = kb_trailer_depth(layout, field);
    uint32_t size = 1;

    unit[0] = 1;
    if (field == KB_MAGIC) {
        size = depth;
        memset(unit, slot->flash->erased, size);
        memcpy(unit + size - KB_TRAILER_MAGIC_SIZE, kb_known_layout(layout)->trailer_magic,
               KB_TRAILER_MAGIC_SIZE);
    }
    return kb_area_write(slot, slot->size - depth, unit, size);
}

kb_status kb_trailer_reset(const struct kb_layout *layout, const struct kb_area *slot,
                           unsigned fields)
{
    KB_TRY(kb_area_erase(slot, slot->size - kb_trailer_depth(layout, KB_SWAP_INFO), slot->size));
    for (int field = KB_COPY_DONE; field >= KB_MAGIC; field--)
        if (fields >> field & 1) /* whatever a glitch makes of `field`, it stays in the trailer */
            KB_TRY(kb_trailer_set(layout, slot, (enum kb_field)(kb_opaque((uint32_t)field) % 4)));
    return KB_OK;
}
