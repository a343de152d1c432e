/* A 16550 UART. */
#include "chips/virt/virt.h"

#define UART(offset)      (*(volatile uint8_t *)(uintptr_t)(0x10000000 + (offset)))
#define UART_DATA         UART(0)
#define UART_DIVISOR_LOW  UART(0)
#define UART_DIVISOR_HIGH UART(1)
#define UART_LINE_CONTROL UART(3)
#define UART_LINE_STATUS  UART(5)

enum { HERTZ = 3686400, BAUD_RATE = 115200 };
enum { CONTROL_8N1 = 0x03, CONTROL_DIVISOR = 0x80 };
enum { STATUS_RECEIVED = 0x01, STATUS_ROOM = 0x20, STATUS_IDLE = 0x40 };

static void wait_for(uint8_t status)
{
    while (!(UART_LINE_STATUS & status)) {
    }
}

static void start(void)
{
    UART_LINE_CONTROL = CONTROL_DIVISOR;
    UART_DIVISOR_LOW = HERTZ / 16 / BAUD_RATE;
    UART_DIVISOR_HIGH = 0;
    UART_LINE_CONTROL = CONTROL_8N1;
}

static void stop(void)
{
    wait_for(STATUS_IDLE);
    UART_LINE_CONTROL = 0;
}

static void write_byte(uint8_t byte)
{
    wait_for(STATUS_ROOM);
    UART_DATA = byte;
}

static bool read_byte(uint8_t *byte)
{
    if (!(UART_LINE_STATUS & STATUS_RECEIVED))
        return false;
    *byte = UART_DATA;
    return true;
}

const struct kb_uart kb_virt_uart = {start, stop, write_byte, read_byte};
