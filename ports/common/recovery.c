/* Serial recovery's stream, over the board's driver for it. */
#include "common/voice.h"
#include "recovery/frame.h"

static const struct kb_devices *const devices = &kb_board_devices;

/* There is no timer that every chip has, so idle time is counted in looks at the line. */
enum { POLL_CYCLES = 64 };

static uint32_t idle_polls, idle_seconds;
static uint32_t wait_polls, waited_ms;
static bool client_waits;

/* A look counts whether it finds a byte or not, so that noise cannot hold up the boot. */
static bool listen(uint8_t *byte)
{
    while (waited_ms < kb_board_wait_ms) {
        if (++wait_polls >= kb_board_bootloader.recovery_idle.mhz * 1000 / POLL_CYCLES) {
            wait_polls = 0;
            waited_ms++;
            kb_board_keep_alive();
        }
        if (devices->recovery->read(byte))
            return true;
    }
    return false;
}

uint32_t kb_board_wait(uint8_t *frame, uint32_t capacity)
{
    bool was_open = kb_console_is_open();

    kb_console_close();
    devices->recovery->start();
    uint32_t size = kb_frame_receive(frame, capacity, listen);
    devices->recovery->stop();
    if (was_open)
        kb_console_open();
    client_waits = size;
    return size;
}

/* The last text before the client has the line to itself. Some clients take no text for a reply. */
static void open_stream(kb_status reason)
{
    if (client_waits) {
        kb_console_close();
        devices->recovery->start();
        return;
    }
    if (devices->console) {
        if (reason == KB_OK)
            kb_print_halt("on request");
        else
            kb_print_halt_status(reason);
        kb_print("; in serial recovery\n");
    }
    if (devices->recovery != devices->console) {
        kb_console_close(); /* it may be the same UART at another rate */
        devices->recovery->start();
    }
}

/* Not inlined, so that a byte that is there already is taken without saving many registers. */
static __attribute__((noinline)) bool may_wait(void)
{
    uint32_t limit = kb_board_bootloader.recovery_idle.seconds;

    if (!limit || ++idle_polls < kb_board_bootloader.recovery_idle.mhz * (1000000 / POLL_CYCLES))
        return true;
    idle_polls = 0;
    return ++idle_seconds < limit;
}

/* Flattened, since a look must take about POLL_CYCLES, and each guarded return adds to it. */
static __attribute__((flatten)) bool receive(uint8_t *byte)
{
    while (!devices->recovery->read(byte)) {
        kb_board_keep_alive();
        if (!may_wait())
            return false;
    }
    return true;
}

/* Only a reply ends the idle time, so that noise on an open line does not. */
static void send(uint8_t byte)
{
    idle_polls = idle_seconds = 0;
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
