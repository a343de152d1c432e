/* UART 0 of the MPS2 boards: a CMSDK APB UART. */
#include "chips/mps2/mps2.h"

#define UART_DATA    KB_REGISTER(0x40004000)
#define UART_STATE   KB_REGISTER(0x40004004)
#define UART_CTRL    KB_REGISTER(0x40004008)
#define UART_BAUDDIV KB_REGISTER(0x40004010)

enum { STATE_TX_FULL = 1, STATE_RX_FULL = 2, CTRL_TX = 1, CTRL_RX = 2, BAUD_RATE = 115200 };

static void wait_for_room(void)
{
    while (UART_STATE & STATE_TX_FULL) {
    }
}

static void start(void)
{
    UART_BAUDDIV = MPS2_HERTZ / BAUD_RATE;
    UART_CTRL = CTRL_TX | CTRL_RX;
    (void)UART_DATA; /* drops a stale byte; until this read, QEMU may hold input back */
}

static void stop(void)
{
    wait_for_room();
    UART_CTRL = 0;
    UART_BAUDDIV = 0;
}

static void write_byte(uint8_t byte)
{
    wait_for_room();
    UART_DATA = byte;
}

static bool read_byte(uint8_t *byte)
{
    if (!(UART_STATE & STATE_RX_FULL))
        return false;
    *byte = (uint8_t)UART_DATA;
    return true;
}

const struct kb_uart kb_mps2_uart = {start, stop, write_byte, read_byte};
