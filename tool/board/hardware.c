#include "board/hardware.h"

#include <string.h>

#include "base/bytes.h"
#include "board/aarch64.h"
#include "board/riscv.h"
#include "board/secret.h"
#include "board/settings.h"
#include "images/text.h"

enum { VTOR_ALIGNMENT = 256 }; /* for a table of up to 64 exceptions */

/* A feature is a key of the file. */
static const struct {
    const char *kind, *key;
    enum board_protection protection;
    const char *without; /* what an application that has been taken over can then do */
} reliances[] = {
    {"bootloader", "code", PROTECTION_BOOTLOADER, "replace the bootloader and its keys"},
    {"decrypt", "method", PROTECTION_READ, "read the private key in the bootloader's code"},
    {"update", "state", PROTECTION_STATE,
     "forge the update journal and lower a counter kept there"},
};

static void check_protections(const struct board *board)
{
    for (size_t i = 0; i < KB_COUNT(reliances); i++) {
        const char *name = protection_names[reliances[i].protection];
        bool has = board_has(board->protects, reliances[i].protection);
        bool waives = board_has(board->waives, reliances[i].protection);

        if (has && waives)
            fail("%s: waives: %s is also under `protects`; keep it in one of the two",
                 settings_place(board, "board", "waives"), name);
        if (!has && !waives && settings_given(board, reliances[i].kind, reliances[i].key))
            fail("%s: %s: this rests on %s, without which a hijacked application can %s; in "
                 "[board], list it under `protects` if the port has it, or accept the risk under "
                 "`waives`",
                 settings_place(board, reliances[i].kind, reliances[i].key), reliances[i].key, name,
                 reliances[i].without);
    }
}

static void check_state_lock(const struct board *board)
{
    if (board->lock && !board->lock_state && board_has(board->protects, PROTECTION_STATE))
        fail("%s: lock-state: with `no`, nothing locks the state area; move state-lock from "
             "`protects` to `waives`",
             settings_place(board, "board", "lock-state"));
}

static void check_vector_tables(const struct board *board)
{
    uint32_t unit = board->vtor && board_is_cortex_m(board) ? VTOR_ALIGNMENT : 4;
    const struct board_image *image = &board->images[0];

    for (unsigned slot = KB_PRIMARY; slot <= KB_SECONDARY; slot++) {
        uint32_t table = board_home(board, 0, slot) + image->header_size;
        if (table % unit)
            ini_fail(image->section, "header-size",
                     "the vector table would lie at 0x%08x, and the core needs a multiple of %u; "
                     "change `header-size`, usually to 0x200",
                     table, unit);
    }
}

static bool has_own_class(const struct board *board, size_t index)
{
    const struct kb_product *products = board->config.products;
    const uint8_t *own = products ? products[index].class_uuid : NULL;

    for (size_t other = 0; own && other < index; other++)
        if (memcmp(own, products[other].class_uuid, UUID_SIZE) == 0)
            return false;
    return own;
}

/* A load address, which ram-load demands, names an image too. */
static void check_images_differ(const struct board *board)
{
    if (board->image_count == 1 || board->strategy == STRATEGY_RAM_LOAD ||
        board_has(board->rules, RULE_ADDRESS))
        return;
    for (size_t i = 0; i < board->image_count; i++)
        if (!has_own_class(board, i))
            fail("%s: rules: nothing tells %s from the other images, so one could be installed in "
                 "another's place; add `address`, or give each image a `class` of its own",
                 settings_place(board, "update", "rules"), ini_title(board->images[i].section));
}

void hardware_check_shared(const struct board *board)
{
    if (board->strategy >= STRATEGY_DIRECT && !board->shared.size)
        fail("%s: strategy: `shared` is needed to tell the application which slot is running; add "
             "a line such as `shared = 256 at 0x2000ff00` to [board]",
             settings_place(board, "update", "strategy"));
}

static void check_needed(const struct board *board)
{
    const char *const to_build = "to build for the board";

    if (!settings_given(board, "board", "core"))
        settings_missing(board, "board", "core", to_build);
    if (!board->ram.size)
        settings_missing(board, "board", "ram", to_build);
    if (!board->code.size)
        settings_missing(board, "bootloader", "code", to_build);
    hardware_check_shared(board);
    if (board->log && !board->console)
        settings_missing(board, "board", "console", "for `log = yes`");
    if (board->watchdog_ms && !board->watchdog)
        settings_missing(board, "board", "watchdog", "for `watchdog-ms`");
    if (board->strategy == STRATEGY_DUAL_BANK && !board->show_bank)
        settings_missing(board, "board", "show-bank", "for the dual-bank strategy");
    for (size_t i = 0; i < board->flash_count; i++)
        if (!board->flashes[i].driver)
            ini_fail(board->flashes[i].section, NULL,
                     "`driver` is needed %s; add a line such as `driver = kb_nrf51_flash`",
                     to_build);
}

void hardware_check(const struct board *board)
{
    check_needed(board);
    riscv_check(board);
    aarch64_check(board);
    check_vector_tables(board);
    check_protections(board);
    check_state_lock(board);
    check_images_differ(board);
    secret_check_hardware(board);
}
