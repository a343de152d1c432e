#include "storage/area.h"

#include "base/memory.h"

static const struct kb_flash_driver *wake(const struct kb_flash *flash)
{
    if (flash->keep_alive)
        flash->keep_alive();
    return flash->driver;
}

void kb_area_sector(const struct kb_area *area, uint32_t offset, struct kb_span *sector)
{
    const struct kb_sectors *run = area->flash->sectors;
    uint32_t into = area->address - area->flash->base + offset;

    for (; into >= run->size * run->count; run++)
        into -= run->size * run->count;
    while (into >= run->size) /* Armv6-M cannot divide */
        into -= run->size;
    sector->start = offset - into;
    sector->end = sector->start + run->size;
}

kb_status kb_area_read(const struct kb_area *area, uint32_t offset, void *bytes, uint32_t size)
{
    if (size > area->size || offset > area->size - size)
        return KB_TOO_LARGE;
    return wake(area->flash)->read(area->flash, area->address + offset, bytes, size);
}

const uint8_t *kb_area_map(const struct kb_area *area, uint32_t offset, uint32_t size)
{
    const struct kb_flash_driver *driver = wake(area->flash);
    return driver->map ? driver->map(area->flash, area->address + offset, size) : NULL;
}

/* Not inlined, here and below, so that the buffer is not on the stack during verification. */
__attribute__((noinline)) kb_status kb_area_write(const struct kb_area *area, uint32_t offset,
                                                  const void *bytes, uint32_t size)
{
    const struct kb_flash *flash = area->flash;
    uint32_t address = kb_opaque(area->address + offset); /* now: a glitch may change `area` */
    uint32_t padded = kb_round_up(size, flash->write_size);
    _Alignas(4) uint8_t units[KB_WRITE_MAX];

    memset(units + size, flash->erased, padded - size);
    memcpy(units, bytes, size);
    return wake(flash)->program(flash, address, units, padded);
}

kb_status kb_area_erase(const struct kb_area *area, uint32_t start, uint32_t end)
{
    kb_status status = KB_OK;
    struct kb_span sector = {.end = start};

    while (status != KB_FLASH_DEAD && sector.end < end) {
        start = sector.end;
        kb_area_sector(area, start, &sector);
        if (kb_opaque(start) >= end || start >= area->size || start < sector.start ||
            start >= sector.end)
            return KB_FLASH_DAMAGED; /* a glitch has led to another sector, maybe the state's */
        kb_status erased =
            wake(area->flash)
                ->erase(area->flash, area->address + sector.start, sector.end - sector.start);
        if (erased != KB_OK)
            status = erased;
    }
    return status;
}

__attribute__((noinline)) kb_status kb_area_copy(const struct kb_area *to,
                                                 const struct kb_area *from, struct kb_span span)
{
    uint8_t chunk[KB_WRITE_MAX];

    if (kb_area_erase(to, span.start, span.end) == KB_FLASH_DEAD)
        return KB_FLASH_DEAD;
    for (uint32_t at = span.start; at < span.end; at += sizeof chunk) {
        uint32_t size = kb_min(span.end - at, sizeof chunk);
        kb_status status = kb_area_read(from, at, chunk, size);
        if (status == KB_OK)
            status = kb_area_write(to, at, chunk, size);
        if (status == KB_FLASH_DEAD)
            return status;
    }
    return KB_OK;
}
