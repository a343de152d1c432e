/* A product's own driver: the MPS2's flash without a mapped view, as an external one would be. */
#include "chips/mps2/mps2.h"

static kb_status program(const struct kb_flash *flash, uint32_t address, const void *bytes,
                         uint32_t size)
{
    return kb_mps2_flash.program(flash, address, bytes, size);
}

static kb_status erase(const struct kb_flash *flash, uint32_t address, uint32_t size)
{
    return kb_mps2_flash.erase(flash, address, size);
}

const struct kb_flash_driver outer_flash = {kb_memory_read, program, erase, NULL};
