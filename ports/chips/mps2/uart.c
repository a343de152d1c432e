/* UART 0 of the AN385, AN386 and AN500. */
#include "chips/mps2/cmsdk.h"
#include "chips/mps2/mps2.h"

#define UART ((volatile struct cmsdk_uart *)0x40004000)

static void start(void)
{
    cmsdk_uart_start(UART, MPS2_HERTZ);
}

static void stop(void)
{
    cmsdk_uart_stop(UART);
}

static void write_byte(uint8_t byte)
{
    cmsdk_uart_write(UART, byte);
}

static bool read_byte(uint8_t *byte)
{
    return cmsdk_uart_read(UART, byte);
}

const struct kb_uart kb_mps2_uart = {start, stop, write_byte, read_byte};
