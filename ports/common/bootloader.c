/* What happens on a board before and after kb_boot(). */
#include "base/bytes.h"
#include "common/voice.h"
#include "keelboot/boot.h"

static const struct kb_bootloader *const bootloader = &kb_board_bootloader;
static const struct kb_devices *const devices = &kb_board_devices;

static KB_APART void halt_once(void)
{
    kb_core_halt();
}

/* A compiler may lay anything behind a call that never returns, and a glitch can skip one. */
static inline __attribute__((always_inline)) KB_NORETURN void halt(void)
{
    halt_once();
    kb_core_halt();
}

void kb_board_halt(const char *reason)
{
    if (devices->console) {
        kb_print_halt(reason);
        kb_print("\n");
    }
    halt();
}

const char *kb_board_prepare(void)
{
    if (devices->speed)
        devices->speed->raise();

    const char *obstacle = kb_core_prepare();
    return obstacle ? obstacle : kb_core_guard();
}

void kb_board_boot(void)
{
    const char *obstacle = kb_board_prepare();

    if (bootloader->watchdog_ms)
        devices->watchdog->start(bootloader->watchdog_ms);
    if (bootloader->logs_ordinary_boot)
        kb_console_open();
    if (obstacle)
        kb_board_halt(obstacle);

    kb_board_start_flashes();
    kb_status status = kb_boot(&kb_board_config);
    if (devices->console) {
        kb_print_halt_status(status);
        kb_print("\n");
    }
    halt();
}

static bool hide(const struct kb_hiding *hiding)
{
    return hiding->hide(hiding->address, hiding->size);
}

/* Apart, so that a second call shares no register with the first. */
static KB_APART void close_locks(void)
{
    for (size_t i = 0; bootloader->lock && i < KB_COUNT(bootloader->locked); i++)
        if (!bootloader->lock(bootloader->locked[i].address, bootloader->locked[i].size))
            kb_board_halt("the bootloader or its state area cannot be locked");
    if (kb_board_hiding.hide && !hide(&kb_board_hiding))
        kb_board_halt("the device secret cannot be hidden");
    if (kb_board_key_hiding.hide && !hide(&kb_board_key_hiding))
        kb_board_halt("the decryption key cannot be hidden");
}

/* The verdict is read once more after the MPU's guard is gone, and this function does not return in
 * between. So a stray jump that lands before that meets the verdict, and one after it the guard. */
KB_APART void kb_board_jump(uint32_t entry)
{
    kb_board_stop_flashes();
    kb_core_unguard();
    if (bootloader->lock || kb_board_hiding.hide || kb_board_key_hiding.hide) {
        close_locks();
        close_locks(); /* a glitch may have kept one open */
    }
    kb_console_close();
    kb_board_keep_alive();
    bootloader->jump(entry | kb_spoiler(entry ^ kb_entry_of(kb_board_config.images)));
    kb_core_halt();
}
