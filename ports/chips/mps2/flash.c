/* The MPS2 boards have no flash, but QEMU can keep their large RAM in a file. This driver makes
 * that RAM behave as NOR flash with write-once units, and refuses what such a flash would. */
#include "chips/mps2/mps2.h"

static bool is_sector(const struct kb_flash *flash, uint32_t address, uint32_t size)
{
    const struct kb_sectors *run = flash->sectors;
    uint32_t offset = address - flash->base;

    for (; offset / run->size >= run->count; run++)
        offset -= run->size * run->count;
    return size == run->size && offset % size == 0;
}

static kb_status program(const struct kb_flash *flash, uint32_t address, const void *bytes,
                         uint32_t size)
{
    volatile uint8_t *cells = (volatile uint8_t *)address;

    if ((address | size) & (flash->write_size - 1U))
        return KB_FLASH_DAMAGED;
    for (uint32_t i = 0; i < size; i++)
        if (cells[i] != flash->erased)
            return KB_FLASH_DAMAGED;

    for (uint32_t i = 0; i < size; i++)
        cells[i] = ((const uint8_t *)bytes)[i];
    kb_cortex_m_flash_changed(address, size);
    return KB_OK;
}

static kb_status erase(const struct kb_flash *flash, uint32_t address, uint32_t size)
{
    if (!is_sector(flash, address, size))
        return KB_FLASH_DAMAGED;

    for (uint32_t offset = 0; offset < size; offset += 4)
        KB_REGISTER(address + offset) = flash->erased * UINT32_C(0x01010101);
    kb_cortex_m_flash_changed(address, size);
    return KB_OK;
}

const struct kb_flash_driver kb_mps2_flash = {kb_memory_read, program, erase, kb_memory_map};
