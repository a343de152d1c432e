#include "base/memory.h"
#include "keelboot/port.h"

const uint8_t *kb_memory_map(const struct kb_flash *flash, uint32_t address, uint32_t size)
{
    (void)flash, (void)size;
    return (const uint8_t *)(uintptr_t)address;
}

kb_status kb_memory_read(const struct kb_flash *flash, uint32_t address, void *bytes, uint32_t size)
{
    memcpy(bytes, kb_memory_map(flash, address, size), size);
    return KB_OK;
}

static kb_status store(const struct kb_flash *flash, uint32_t address, const void *bytes,
                       uint32_t size)
{
    (void)flash;
    memcpy((void *)(uintptr_t)address, bytes, size);
    return KB_OK;
}

/* RAM takes new bytes without it. */
static kb_status skip_erase(const struct kb_flash *flash, uint32_t address, uint32_t size)
{
    (void)flash, (void)address, (void)size;
    return KB_OK;
}

const struct kb_flash_driver kb_memory_driver = {kb_memory_read, store, skip_erase, kb_memory_map};
