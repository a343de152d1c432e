/* The least that a port can be. Programming and erasing take no time here. */
#include "board.h"
#include "boot/chip.h"
#include "keelboot/seal.h"

static volatile uint32_t *const chip = (volatile uint32_t *)CHIP_REGISTERS;

static kb_status program(const struct kb_flash *flash, uint32_t address, const void *bytes,
                         uint32_t size)
{
    (void)flash;
    chip[CHIP_ADDRESS] = address;
    chip[CHIP_SIZE] = size;
    chip[CHIP_PROGRAM] = (uint32_t)(uintptr_t)bytes;
    return KB_OK;
}

static kb_status erase(const struct kb_flash *flash, uint32_t address, uint32_t size)
{
    (void)flash;
    chip[CHIP_ADDRESS] = address;
    chip[CHIP_SIZE] = size;
    chip[CHIP_ERASE] = 0;
    return KB_OK;
}

const struct kb_flash_driver bench_flash = {kb_memory_read, program, erase, kb_memory_map};

kb_secret bench_secret;

bool bench_secret(uint8_t *secret)
{
    for (size_t i = 0; i < KB_SECRET_SIZE; i++)
        secret[i] = (uint8_t)i;
    return true;
}

void kb_board_keep_alive(void)
{
    chip[CHIP_FEED] = 0;
}

const struct kb_watchdog bench_watchdog = {.feed = kb_board_keep_alive};

/* A line on which nothing ever comes. */
static void open_stream(kb_status reason)
{
    (void)reason;
}

static bool receive(uint8_t *byte)
{
    *byte = 0;
    return false;
}

static void send(uint8_t byte)
{
    (void)byte;
}

kb_recovery_pin bench_pin;
const struct kb_uart bench_uart = {0};
const struct kb_stream kb_board_stream = {open_stream, receive, send, kb_board_keep_alive};

bool bench_pin(void)
{
    return false;
}

void kb_board_jump(uint32_t entry)
{
    chip[CHIP_JUMP] = entry;
}
