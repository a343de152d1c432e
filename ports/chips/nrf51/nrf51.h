/* Drivers for Nordic's nRF51 series. */
#ifndef KB_CHIPS_NRF51_H
#define KB_CHIPS_NRF51_H

#include "arch/cortex-m/cortex_m.h"

extern const struct kb_uart kb_microbit_uart; /* UART 0, on the pins of the micro:bit's USB port */
extern const struct kb_clock kb_nrf51_clock;
extern const struct kb_watchdog kb_nrf51_watchdog;
extern const struct kb_flash_driver kb_nrf51_flash;
kb_recovery_pin kb_microbit_button_a;

/* For a button between a pin of port 0 and ground. */
bool kb_nrf_button_pressed(uint32_t pin);

#endif
