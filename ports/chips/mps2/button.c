/* The first user push button of the AN385, AN386 and AN500. QEMU never presses it. */
#include "chips/mps2/mps2.h"

#define FPGAIO_BUTTON KB_REGISTER(0x40028008)

bool kb_mps2_button(void)
{
    return FPGAIO_BUTTON & 1;
}
