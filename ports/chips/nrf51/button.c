#include "chips/nrf51/nrf51.h"

#define GPIO_IN           KB_REGISTER(0x50000510)
#define GPIO_PIN_CNF(pin) KB_REGISTER(0x50000700 + 4 * (pin))

enum { BUTTON_A = 17, CNF_AT_RESET = 0x2, CNF_INPUT_PULLED_UP = 0xc, READINGS = 64 };

/* Pressed only if every reading says so, which also outlasts the rise of the pull-up. */
bool kb_microbit_button_a(void)
{
    uint32_t ever_high = 0;

    GPIO_PIN_CNF(BUTTON_A) = CNF_INPUT_PULLED_UP;
    for (int i = 0; i < READINGS && !ever_high; i++)
        ever_high = GPIO_IN >> BUTTON_A & 1;
    GPIO_PIN_CNF(BUTTON_A) = CNF_AT_RESET;
    return !ever_high;
}
