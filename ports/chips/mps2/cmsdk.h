/* Arm's CMSDK APB UART and timer, which each MPS2 image puts at addresses of its own. */
#ifndef KB_CHIPS_MPS2_CMSDK_H
#define KB_CHIPS_MPS2_CMSDK_H

#include "arch/cortex-m/cortex_m.h"

struct cmsdk_uart {
    uint32_t data, state, ctrl, intstatus, bauddiv;
};

struct cmsdk_timer {
    uint32_t ctrl, value, reload; /* it counts down */
};

enum { UART_TX_FULL = 1, UART_RX_FULL = 2, UART_TX = 1, UART_RX = 2, UART_BAUD_RATE = 115200 };

static inline void cmsdk_uart_wait_for_room(const volatile struct cmsdk_uart *uart)
{
    while (uart->state & UART_TX_FULL) {
    }
}

static inline void cmsdk_uart_start(volatile struct cmsdk_uart *uart, uint32_t hertz)
{
    uart->bauddiv = hertz / UART_BAUD_RATE;
    uart->ctrl = UART_TX | UART_RX;
    (void)uart->data; /* drops a stale byte; until this read, QEMU may hold input back */
}

static inline void cmsdk_uart_stop(volatile struct cmsdk_uart *uart)
{
    cmsdk_uart_wait_for_room(uart);
    uart->ctrl = 0;
    uart->bauddiv = 0;
}

static inline void cmsdk_uart_write(volatile struct cmsdk_uart *uart, uint8_t byte)
{
    cmsdk_uart_wait_for_room(uart);
    uart->data = byte;
}

static inline bool cmsdk_uart_read(const volatile struct cmsdk_uart *uart, uint8_t *byte)
{
    if (!(uart->state & UART_RX_FULL))
        return false;
    *byte = (uint8_t)uart->data;
    return true;
}

static inline void cmsdk_timer_start(volatile struct cmsdk_timer *timer)
{
    timer->reload = UINT32_MAX;
    timer->ctrl = 1;
}

static inline uint32_t cmsdk_timer_stop(volatile struct cmsdk_timer *timer)
{
    uint32_t ticks = UINT32_MAX - timer->value;
    timer->ctrl = 0;
    timer->reload = 0;
    return ticks;
}

#endif
