#include "chips/nrf51/uart.h"

enum { TX_PIN = 24, RX_PIN = 25 };

static void start(void)
{
    UART_ENABLE = ENABLED;
    UART_PSELTXD = TX_PIN;
    UART_PSELRXD = RX_PIN;
    UART_BAUDRATE = BAUD_115200;
    UART_STARTTX = 1;
    UART_STARTRX = 1;
}

static void stop(void)
{
    UART_STOPTX = 1;
    UART_STOPRX = 1;
    UART_PSELTXD = NO_PIN;
    UART_PSELRXD = NO_PIN;
    UART_BAUDRATE = BAUD_AT_RESET;
    UART_ENABLE = 0;
}

void kb_nrf_uart_write(uint8_t byte)
{
    UART_TXD = byte;
    while (!UART_TXDRDY) {
    }
    UART_TXDRDY = 0;
}

bool kb_nrf_uart_read(uint8_t *byte)
{
    if (!UART_RXDRDY)
        return false;
    UART_RXDRDY = 0; /* first, since reading RXD raises it again if another byte waits */
    *byte = (uint8_t)UART_RXD;
    return true;
}

const struct kb_uart kb_microbit_uart = {start, stop, kb_nrf_uart_write, kb_nrf_uart_read};
