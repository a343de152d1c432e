#include "storage/area.h"

#include "base/memory.h"
#include "base/try.h"

enum { COMPARED_AT_ONCE = 64 };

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
    while (into >= run->size) { /* the remainder; Armv6-M cannot divide */
        uint32_t step = run->size;
        while (step <= into / 2)
            step *= 2;
        into -= step;
    }
    sector->start = offset - into;
    sector->end = sector->start + run->size;
}

kb_status kb_area_read(const struct kb_area *area, uint32_t offset, void *bytes, uint32_t size)
{
    const struct kb_flash *flash = area->flash;

    if (size > area->size || offset > area->size - size)
        return KB_TOO_LARGE;

    /* A skipped load could take the slot's address for the driver's. The watchdog is fed last, so
     * that `bytes` and `size` reach the driver without a move that could be skipped. */
    const struct kb_flash_driver *driver = flash->driver;
    if (driver != KB_AFRESH(flash->driver))
        return KB_FLASH_DAMAGED;
    kb_status status = driver->read(flash, area->address + offset, bytes, size);
    kb_clear_free_registers();
    wake(flash);
    return status;
}

const uint8_t *kb_area_map(const struct kb_area *area, uint32_t offset, uint32_t size)
{
    const struct kb_flash_driver *driver = wake(area->flash);
    return driver->map ? driver->map(area->flash, area->address + offset, size) : NULL;
}

kb_status kb_area_compare(const struct kb_area *area, uint32_t offset, const void *bytes,
                          uint32_t size)
{
    KB_OFF_STACK_AT_BOOT _Alignas(4) uint8_t stored[COMPARED_AT_ONCE];
    /* Only the driver can report a word that faults, so only plain memory is compared in place. */
    const uint8_t *in_place =
        area->flash->driver->read == kb_memory_read ? kb_area_map(area, offset, size) : NULL;

    for (uint32_t done = 0, part = size; done < size; done += part) {
        if (!in_place) {
            part = kb_min(size - done, sizeof stored);
            KB_TRY(kb_area_read(area, offset + done, stored, part));
        }
        int difference = memcmp(in_place ? in_place : stored, (const uint8_t *)bytes + done, part);
        kb_clear_free_registers();
        if (difference)
            return KB_FLASH_DAMAGED;
    }
    return KB_OK;
}

kb_status kb_area_read_steady(const struct kb_area *area, uint32_t offset, void *bytes,
                              uint32_t size, unsigned readings)
{
    unsigned attempts = KB_ATTEMPTS;
    kb_status status;

    do {
        status = kb_area_read(area, offset, bytes, size);
        for (unsigned left = readings; status == KB_OK && --left;)
            status = kb_area_compare(area, offset, bytes, size);
    } while (status == KB_FLASH_DAMAGED && --attempts);
    return status;
}

kb_status kb_area_program_at(const struct kb_area *area, uint32_t address, struct kb_units *units,
                             uint32_t size)
{
    const struct kb_flash *flash = area->flash;
    uint32_t offset = address - area->address;
    uint32_t padded = kb_round_up(size, flash->write_size);

    memset(units->bytes + size, flash->erased, padded - size);
    if (kb_opaque(address) - area->address >= area->size)
        return KB_FLASH_DAMAGED;
    KB_TRY(wake(flash)->program(flash, address, units->bytes, padded));
    /* An upload's area ends with its file, inside the last unit. */
    return kb_area_compare(area, offset, units->bytes, kb_min(padded, area->size - offset));
}

/* Not inlined, so that the buffer is not on the stack during verification. */
__attribute__((noinline)) kb_status kb_area_write_at(const struct kb_area *area, uint32_t address,
                                                     const void *bytes, uint32_t size)
{
    struct kb_units units;

    if (kb_opaque(size) > sizeof units) /* only after a glitch */
        return KB_FLASH_DAMAGED;
    memcpy(units.bytes, bytes, size);
    return kb_area_program_at(area, address, &units, size);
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
