#include "chips/nrf51/uart.h"
#include "chips/nrf52/nrf52.h"

enum { TX_PIN = 6, RX_PIN = 8 };

/* Here the pins may change only while the UART is disabled. */
static void start(void)
{
    UART_ENABLE = 0;
    UART_PSELTXD = TX_PIN;
    UART_PSELRXD = RX_PIN;
    UART_BAUDRATE = BAUD_115200;
    UART_ENABLE = ENABLED;
    UART_STARTTX = 1;
    UART_STARTRX = 1;
}

static void stop(void)
{
    UART_STOPTX = 1;
    UART_STOPRX = 1;
    UART_ENABLE = 0;
    UART_PSELTXD = NO_PIN;
    UART_PSELRXD = NO_PIN;
    UART_BAUDRATE = BAUD_AT_RESET;
}

const struct kb_uart kb_nrf52840_dk_uart = {start, stop, kb_nrf_uart_write, kb_nrf_uart_read};
