#include "chips/nrf51/nrf51.h"

#define GPIO_IN           KB_REGISTER(0x50000510)
#define GPIO_PIN_CNF(pin) KB_REGISTER(0x50000700 + 4 * (pin))

enum { BUTTON_A = 17, CNF_AT_RESET = 0x2, CNF_INPUT_PULLED_UP = 0xc, READINGS = 64 };

/* Pressed only if every reading says so, which also outlasts the rise of the pull-up. */
bool kb_nrf_button_pressed(uint32_t pin)
{
    uint32_t ever_high = 0;

    GPIO_PIN_CNF(pin) = CNF_INPUT_PULLED_UP;
    for (int i = 0; i < READINGS && !ever_high; i++)
        ever_high = GPIO_IN >> pin & 1;
    GPIO_PIN_CNF(pin) = CNF_AT_RESET;
    return !ever_high;
}

bool kb_microbit_button_a(void)
{
    return kb_nrf_button_pressed(BUTTON_A);
}
