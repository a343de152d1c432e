#include "storage/shared.h"

#include "base/bytes.h"
#include "base/memory.h"

/* The area and each entry begin with two 16-bit numbers: a magic or type, and a size. */
enum { SHARED_MAGIC = 0x2016, PREFIX = 4 };

static void put_prefix(uint8_t *prefix, unsigned type, uint32_t size)
{
    kb_store_le32(prefix, type | size << 16);
}

void kb_shared_clear(const struct kb_layout *layout)
{
    memset(layout->shared, 0, layout->shared_size);
    put_prefix(layout->shared, SHARED_MAGIC, PREFIX);
}

uint8_t *kb_shared_add(const struct kb_layout *layout, unsigned type, uint32_t size)
{
    uint32_t used = kb_load_le16(layout->shared + 2);
    uint32_t end = used + PREFIX + size;

    if (end > layout->shared_size || end > UINT16_MAX)
        return NULL;
    put_prefix(layout->shared, SHARED_MAGIC, end);
    put_prefix(layout->shared + used, type, size);
    return layout->shared + used + PREFIX;
}

uint8_t *kb_shared_find(const struct kb_layout *layout, unsigned type, uint32_t size)
{
    uint8_t *area = layout->shared;
    if (!area || kb_load_le16(area) != SHARED_MAGIC || kb_load_le16(area + 2) > layout->shared_size)
        return NULL;

    for (uint32_t at = PREFIX; at + PREFIX + size <= kb_load_le16(area + 2);
         at += PREFIX + kb_load_le16(area + at + 2)) {
        if (kb_load_le32(area + at) == (type | size << 16))
            return area + at + PREFIX;
    }
    return NULL;
}

bool kb_shared_get(const struct kb_layout *layout, unsigned type, void *value, uint32_t size)
{
    const uint8_t *found = kb_shared_find(layout, type, size);

    if (found)
        memcpy(value, found, size);
    return found;
}
