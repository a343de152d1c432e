#include "board.h"

void kb_board_keep_alive(void)
{
    if (kb_board_devices.watchdog)
        kb_board_devices.watchdog->feed();
}
