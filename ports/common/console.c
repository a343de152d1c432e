#include "common/console.h"

static void put(uint32_t character)
{
    if (kb_board_devices.console)
        kb_board_devices.console->write((uint8_t)character);
}

void kb_print(const char *text)
{
    for (; *text; text++) {
        if (*text == '\n')
            put('\r');
        put((uint8_t)*text);
    }
}

void kb_print_decimal(uint32_t number)
{
    uint32_t unit = 1;
    while (number / unit >= 10)
        unit *= 10;
    for (; unit; unit /= 10)
        put('0' + number / unit % 10);
}

void kb_print_hex(uint32_t number)
{
    kb_print("0x");
    for (int shift = 28; shift >= 0; shift -= 4)
        put((uint8_t) "0123456789abcdef"[number >> shift & 15]);
}

void kb_print_version(const struct kb_version *version)
{
    kb_print_decimal(version->major);
    put('.');
    kb_print_decimal(version->minor);
    put('.');
    kb_print_decimal(version->revision);
}
