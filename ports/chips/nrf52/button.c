#include "chips/nrf52/nrf52.h"

enum { BUTTON_1 = 11 };

bool kb_nrf52840_dk_button(void)
{
    return kb_nrf_button_pressed(BUTTON_1);
}
