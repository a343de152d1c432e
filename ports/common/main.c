/* A product that must set up clocks or pins first gives the bootloader its own main(). */
#include "board.h"

int main(void)
{
    kb_board_boot();
}
