/* The NVMC of the nRF51 and the nRF52, programmed in words. It reports no errors, so each change is
 * read back. The core stalls while it works. */
#include "chips/nrf51/nrf51.h"

#define NVMC_READY     KB_REGISTER(0x4001e400)
#define NVMC_CONFIG    KB_REGISTER(0x4001e504)
#define NVMC_ERASEPAGE KB_REGISTER(0x4001e508)

enum mode { READ_ONLY, WRITE, ERASE };

static void wait_until_ready(void)
{
    kb_barrier(); /* on the nRF52, flash and registers lie behind different write buffers */
    while (!NVMC_READY) {
    }
}

static void set_mode(enum mode mode)
{
    wait_until_ready();
    NVMC_CONFIG = mode;
    kb_barrier();
}

static kb_status program(const struct kb_flash *flash, uint32_t address, const void *bytes,
                         uint32_t size)
{
    const uint32_t *words = bytes;
    uint32_t difference = 0;

    (void)flash;
    set_mode(WRITE);
    for (uint32_t i = 0; i < size / 4; i++) {
        KB_REGISTER(address + 4 * i) = words[i];
        wait_until_ready();
        difference |= KB_REGISTER(address + 4 * i) ^ words[i];
    }
    set_mode(READ_ONLY);
    return difference ? KB_FLASH_DAMAGED : KB_OK;
}

static kb_status erase(const struct kb_flash *flash, uint32_t address, uint32_t size)
{
    (void)flash;
    set_mode(ERASE);
    NVMC_ERASEPAGE = address;
    set_mode(READ_ONLY);

    for (uint32_t offset = 0; offset < size; offset += 4)
        if (KB_REGISTER(address + offset) != UINT32_MAX)
            return KB_FLASH_DAMAGED;
    return KB_OK;
}

const struct kb_flash_driver kb_nrf51_flash = {kb_memory_read, program, erase, kb_memory_map};
