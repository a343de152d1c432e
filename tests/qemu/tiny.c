/* An application that fits a payload of 1,004 bytes. */
#include "common/console.h"

int main(void)
{
    kb_board_devices.console->start();
    kb_print("app: ready\n");
    return 0;
}
