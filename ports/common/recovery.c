/* Serial recovery's stream, over the board's driver for it. */
#include "common/console.h"

static const struct kb_devices *const devices = &kb_board_devices;

/* The last text before the client has the line to itself. */
static void open_stream(kb_status reason)
{
    if (kb_board_bootloader.log) {
        kb_print("keelboot: halted: ");
        kb_print(reason == KB_OK ? "on request" : kb_status_text(reason));
        kb_print("; in serial recovery\n");
    }
    if (!kb_board_bootloader.log || devices->recovery != devices->console)
        devices->recovery->start();
}

static bool receive(uint8_t *byte)
{
    do
        kb_board_keep_alive();
    while (!devices->recovery->read(byte));
    return true;
}

static void send(uint8_t byte)
{
    kb_board_keep_alive();
    devices->recovery->write(byte);
}

/* Some UARTs cannot tell when the last byte has left, so one more pushes it out. Clients skip it.
 */
static void reset(void)
{
    send('\r');
    devices->recovery->stop();
    kb_core_reset();
}

const struct kb_stream kb_board_stream = {open_stream, receive, send, reset};
