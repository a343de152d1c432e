/* The chip of the bootloaders in builds.tsv. The sweeper does the work of program() and erase(). */
#include "board.h"
#include "keelboot/seal.h"

static kb_status program(const struct kb_flash *flash, uint32_t address, const void *bytes,
                         uint32_t size)
{
    (void)flash, (void)address, (void)bytes, (void)size;
    return KB_FLASH_DEAD;
}

static kb_status erase(const struct kb_flash *flash, uint32_t address, uint32_t size)
{
    (void)flash, (void)address, (void)size;
    return KB_FLASH_DAMAGED;
}

const struct kb_flash_driver glitch_flash = {kb_memory_read, program, erase, kb_memory_map};

/* The same at each boot, so that a sweep can be repeated. */
bool kb_board_entropy(uint8_t *bytes, uint32_t size)
{
    for (uint32_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(37 * i + 11);
    return true;
}

kb_secret glitch_secret;

bool glitch_secret(uint8_t *secret)
{
    return kb_board_entropy(secret, KB_SECRET_SIZE);
}
