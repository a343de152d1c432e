/* The PL011 of QEMU's Arm virt machine. */
#include "arch/aarch64/aarch64.h"

#define UART(offset)      KB_REGISTER(0x09000000 + (offset))
#define UART_DATA         UART(0x00)
#define UART_FLAGS        UART(0x18)
#define UART_DIVISOR      UART(0x24)
#define UART_FRACTION     UART(0x28)
#define UART_LINE_CONTROL UART(0x2c)
#define UART_CONTROL      UART(0x30)

enum { HERTZ = 24000000, BAUD_RATE = 115200, DIVISOR_IN_64THS = 4 * HERTZ / BAUD_RATE };
enum { FLAG_BUSY = 0x08, FLAG_NOTHING_RECEIVED = 0x10, FLAG_FULL = 0x20 };
enum { LINE_8N1_FIFO = 0x70, CONTROL_ON = 0x301 };

static void wait_while(uint32_t flag)
{
    while (UART_FLAGS & flag) {
    }
}

static void start(void)
{
    UART_DIVISOR = DIVISOR_IN_64THS / 64;
    UART_FRACTION = DIVISOR_IN_64THS % 64;
    UART_LINE_CONTROL = LINE_8N1_FIFO;
    UART_CONTROL = CONTROL_ON;
}

/* It stays on: Linux's early console does not set it up. */
static void stop(void)
{
    wait_while(FLAG_BUSY);
}

static void write_byte(uint8_t byte)
{
    wait_while(FLAG_FULL);
    UART_DATA = byte;
}

static bool read_byte(uint8_t *byte)
{
    if (UART_FLAGS & FLAG_NOTHING_RECEIVED)
        return false;
    *byte = (uint8_t)UART_DATA;
    return true;
}

const struct kb_uart kb_virt_arm_uart = {start, stop, write_byte, read_byte};
