#include "chips/nrf51/nrf51.h"

#define UART_STARTRX  KB_REGISTER(0x40002000)
#define UART_STOPRX   KB_REGISTER(0x40002004)
#define UART_STARTTX  KB_REGISTER(0x40002008)
#define UART_STOPTX   KB_REGISTER(0x4000200c)
#define UART_RXDRDY   KB_REGISTER(0x40002108)
#define UART_TXDRDY   KB_REGISTER(0x4000211c)
#define UART_ENABLE   KB_REGISTER(0x40002500)
#define UART_PSELTXD  KB_REGISTER(0x4000250c)
#define UART_PSELRXD  KB_REGISTER(0x40002514)
#define UART_RXD      KB_REGISTER(0x40002518)
#define UART_TXD      KB_REGISTER(0x4000251c)
#define UART_BAUDRATE KB_REGISTER(0x40002524)

#define NO_PIN UINT32_MAX

enum {
    ENABLED = 4,
    BAUD_115200 = 0x01d7e000,
    BAUD_AT_RESET = 0x04000000,
    TX_PIN = 24,
    RX_PIN = 25
};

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

static void write_byte(uint8_t byte)
{
    UART_TXD = byte;
    while (!UART_TXDRDY) {
    }
    UART_TXDRDY = 0;
}

static bool read_byte(uint8_t *byte)
{
    if (!UART_RXDRDY)
        return false;
    UART_RXDRDY = 0; /* first, since reading RXD raises it again if another byte waits */
    *byte = (uint8_t)UART_RXD;
    return true;
}

const struct kb_uart kb_microbit_uart = {start, stop, write_byte, read_byte};
