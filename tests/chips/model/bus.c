/* Where an access by the CPU goes, and what all peripherals share. */
#include <string.h>

#include "chips/model/parts.h"

#define SCS_BASE UINT32_C(0xe000e000)
#define VTOR     UINT32_C(0xe000ed08)
#define AIRCR    UINT32_C(0xe000ed0c)

enum { SYSTEM_RESET = 0x05fa0004, BYTE_US = 87 /* at 115,200 baud */ };

bool require(struct chip *chip, bool holds, const char *rule)
{
    if (!holds && !chip->violation) {
        chip->violation = text_of("%s (near 0x%08x)", rule, chip->block);
        chip->event = CHIP_VIOLATED;
    }
    return holds;
}

static uint32_t count_of(const struct chip_register *row)
{
    return row->count ? row->count : 1;
}

uint32_t *register_at(struct chip *chip, uint32_t address)
{
    uint32_t *stored = chip->now.registers;

    for (const struct chip_register *row = chip->kind->registers; row->address; row++)
        for (uint32_t i = 0; i < count_of(row); i++, stored++)
            if (address == row->address + i * row->stride)
                return stored;
    require(chip, false, text_of("there is no register at 0x%08x", address));
    return stored;
}

void registers_reset(struct chip *chip)
{
    uint32_t *stored = chip->now.registers;

    chip->now = (struct volatile_state){.vtor = chip->kind->flash_base};
    for (const struct chip_register *row = chip->kind->registers; row->address; row++)
        for (uint32_t i = 0; i < count_of(row); i++)
            *stored++ = row->at_reset;
}

/* SysTick and the NVIC are not modelled, and take any write. */
uint32_t chip_load(struct chip *chip, uint32_t address)
{
    if (address >= SCS_BASE)
        return address == VTOR ? chip->now.vtor : 0;
    return chip->kind->load(chip, address);
}

void chip_store(struct chip *chip, uint32_t address, unsigned size, uint32_t value)
{
    if (chip->event == CHIP_LOST_POWER)
        return;
    if (address - chip->kind->flash_base < chip->kind->flash_size)
        chip->kind->store_flash(chip, address, size, value);
    else if (address == VTOR)
        chip->now.vtor = value;
    else if (address == AIRCR)
        chip->now.reset_requested = value == SYSTEM_RESET;
    else if (address < SCS_BASE && require(chip, size == 4, "registers take whole words"))
        chip->kind->store(chip, address, value);
}

uint64_t cycles_of(const struct chip *chip, uint64_t microseconds)
{
    return microseconds * chip->kind->hertz / 1000000;
}

void watchdog_feed(struct chip *chip)
{
    uint64_t gap = chip->cycles - chip->watchdog.fed_at;

    if (!chip->watchdog.period || chip->defects.ignores_feeding)
        return;
    chip->longest_gap = gap > chip->longest_gap ? gap : chip->longest_gap;
    chip->watchdog.fed_at = chip->cycles;
}

void console_send(struct chip *chip, uint8_t byte)
{
    size_t awaited = chip->awaited ? strlen(chip->awaited) : 0;

    chip->cycles += cycles_of(chip, BYTE_US);
    if (byte == '\r' || !require(chip, chip->output_size + 1 < CHIP_OUTPUT_MAX, "output must end"))
        return;
    chip->output[chip->output_size++] = (char)byte;
    chip->output[chip->output_size] = '\0';
    if (awaited && awaited <= chip->output_size && chip->event == CHIP_RUNS &&
        strcmp(chip->output + chip->output_size - awaited, chip->awaited) == 0)
        chip->event = CHIP_PRINTED;
}

uint8_t console_receive(struct chip *chip)
{
    if (!require(chip, chip->input.size > 0, "a byte is read only when one has arrived"))
        return 0;
    chip->cycles += cycles_of(chip, BYTE_US);
    chip->input.size--;
    return *chip->input.data++;
}
