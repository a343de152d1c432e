#include "board/locks.h"

#include <string.h>

#include "base/bytes.h"
#include "board/memory_map.h"
#include "board/settings.h"
#include "storage/area.h"

enum {
    BOOTLOADER = 1 << PROTECTION_BOOTLOADER,
    STATE = 1 << PROTECTION_STATE,
    SECRETS = 1 << PROTECTION_READ | 1 << PROTECTION_SECRET,
    KEY_ROOM = 4 << 10, /* where sectors do not matter; some PMPs have no finer grain */
    STM32_FLASH = 0x08000000,
    G0_PAGE = 2 << 10,
    L4_BANK = 512 << 10,
};

struct lock {
    const char *name;
    uint32_t gives;    /* against an application that runs with every privilege */
    const char *limit; /* why it gives no more; follows the name */
    const char *hide;  /* the same chip's way to stop reads; may be NULL */
};

static const char fence[] = "sets up the MPU, which privileged code can turn off";
static const char unfrozen[] =
    "checks option bytes that any code can change below readout protection level 2";
static const char frozen[] = "covers only the bootloader, and only against writes";
static const char first_page[] = "hides only the first page, where the decryption key lies";
static const char firewall[] = "hides only the decryption key";

/* Every kb_lock under ports/ has a row, as a test checks. */
static const struct lock locks[] = {
    {"kb_cortex_m_write_protect", 0, fence, NULL},
    {"kb_armv8m_write_protect", 0, fence, NULL},
    {"kb_nrf52_write_protect", BOOTLOADER | STATE, "covers only the bootloader and its state",
     "kb_nrf52_hide"},
    {"kb_nrf52_hide", SECRETS, "is for `hide`", NULL},
    {"kb_stm32g0_hide", 1 << PROTECTION_READ, first_page, NULL},
    {"kb_stm32l4_hide", 1 << PROTECTION_READ, firewall, NULL},
    {"kb_stm32l4_require_wrp", 0, unfrozen, NULL},
    {"kb_stm32g0_require_wrp", 0, unfrozen, NULL},
    {"kb_stm32f4_require_wrp", 0, unfrozen, NULL},
    {"kb_stm32h7_require_wrp", 0, unfrozen, NULL},
    {"kb_stm32wba_require_wrp", 0, unfrozen, NULL},
    {"kb_stm32l4_require_frozen_wrp", BOOTLOADER, frozen, NULL},
    {"kb_stm32g0_require_frozen_wrp", BOOTLOADER, frozen, NULL},
    {"kb_stm32f4_require_frozen_wrp", BOOTLOADER, frozen, NULL},
    {"kb_stm32h7_require_frozen_wrp", BOOTLOADER, frozen, NULL},
    {"kb_stm32wba_require_frozen_wrp", BOOTLOADER, frozen, NULL},
};

/* NULL for none, and for a port's own. */
static const struct lock *lock_named(const char *name)
{
    for (size_t i = 0; name && i < KB_COUNT(locks); i++)
        if (strcmp(locks[i].name, name) == 0)
            return &locks[i];
    return NULL;
}

static const char *shortfall_of(const char *name, const char *key, enum board_protection protection)
{
    const struct lock *lock = lock_named(name);

    if (!name)
        return text_of("the file names no `%s` that gives it", key);
    return !lock || board_has(lock->gives, protection) ? NULL : text_of("%s %s", name, lock->limit);
}

bool locks_are_lasting(const struct board *board)
{
    const struct lock *lock = lock_named(board->lock);
    return lock && (lock->limit == unfrozen || lock->limit == frozen);
}

const char *locks_hide(const struct board *board)
{
    const struct lock *lock = lock_named(board->lock);

    if (!shortfall_of(board->hide, "hide", PROTECTION_READ))
        return board->hide;
    return lock ? lock->hide : NULL;
}

bool locks_hide_first_page(const struct board *board)
{
    const struct lock *hide = lock_named(board->hide);
    return hide && hide->limit == first_page;
}

bool locks_hide_by_firewall(const struct board *board)
{
    const struct lock *hide = lock_named(board->hide);
    return hide && hide->limit == firewall;
}

/* An access to what it closes resets the chip, so nothing else may lie there. */
static const char *obstacle_to_firewall(const struct board *board)
{
    const struct board_range closed = {.address = board->code.address + board->code.size,
                                       .size = L4_BANK};

    if (!board->decrypt.methods || board->secret.size)
        return text_of("%s; it needs [decrypt], and a board with no `secret`", firewall);
    if (closed.address - STM32_FLASH > L4_BANK || board->stages.first.size ||
        board->mcuboot.code.size)
        return "needs `code` in the first bank, with no [stages] and no [mcuboot]";
    if (!memory_map_is_own(board, &closed))
        return text_of("also closes the %s after `code`, as the banks can be exchanged; move every "
                       "area to 0x%08x or later, or to another flash",
                       size_text(L4_BANK), closed.address + L4_BANK);
    return NULL;
}

static const char *obstacle_to_first_page(const struct board *board)
{
    if (!board->decrypt.methods)
        return text_of("%s; remove the line, or add [decrypt]", first_page);
    if (board->code.address != STM32_FLASH || board->stages.first.size || !board->vtor)
        return text_of("closes the page at 0x%08x, which must hold only this bootloader's vectors; "
                       "start `code` there, with no [stages] and no `vtor = no`",
                       STM32_FLASH);
    return NULL;
}

/* Why this `hide` cannot serve the board, or NULL. */
static const char *obstacle_to(const struct board *board, const char *name)
{
    const struct lock *hide = lock_named(name);
    const char *obstacle = !hide                       ? NULL
                           : hide->limit == firewall   ? obstacle_to_firewall(board)
                           : hide->limit == first_page ? obstacle_to_first_page(board)
                                                       : NULL;

    return obstacle ? text_of("%s %s", name, obstacle) : NULL;
}

void locks_check(const struct board *board)
{
    const char *obstacle = obstacle_to(board, board->hide);

    if (obstacle)
        fail("%s: hide: %s", settings_place(board, "board", "hide"), obstacle);
}

/* That of the chip which the bootloader's flash driver shows, unless the file has settled it. */
static const char *hide_of_chip(const struct board *board)
{
    const struct board_flash *device = memory_map_flash_at(board, board->code.address);

    if (!board->decrypt.methods || !board->code.size || !device || !device->driver ||
        settings_given(board, "board", "hide") ||
        (board_has(board->protects, PROTECTION_READ) && !locks_shortfall(board, PROTECTION_READ)))
        return NULL;
    return strcmp(device->driver, "kb_stm32g0_flash") == 0   ? "kb_stm32g0_hide"
           : strcmp(device->driver, "kb_stm32l4_flash") == 0 ? "kb_stm32l4_hide"
                                                             : NULL;
}

const char *locks_default_hide(const struct board *board)
{
    return obstacle_to(board, hide_of_chip(board)) ? NULL : hide_of_chip(board);
}

const char *locks_obstacle_to_default_hide(const struct board *board)
{
    return obstacle_to(board, hide_of_chip(board));
}

struct board_range locks_room_for_key(const struct board *board)
{
    uint32_t end = board->code.address + board->code.size, size = KEY_ROOM;
    const struct board_flash *device = memory_map_flash_at(board, end - 1);

    if (!board->pmp && !locks_hide(board))
        return (struct board_range){0};
    if (locks_hide_first_page(board))
        return (struct board_range){.address = board->code.address,
                                    .size = G0_PAGE < board->code.size ? G0_PAGE : 0};
    if (!board->pmp && device) {
        struct kb_span sector;
        kb_area_sector(&(struct kb_area){&device->flash, device->flash.base, device->size},
                       end - 1 - device->flash.base, &sector);
        size = device->flash.base + sector.end == end ? sector.end - sector.start : 0;
    }
    return (struct board_range){.address = end - size, .size = size < board->code.size ? size : 0};
}

static const char *shortfall_for_state(const struct board *board)
{
    if (!board->state.size)
        return NULL;
    if (!board_flash_of(&board->config.layout.state)->mapped)
        return "no lock reaches a state area in a flash that is not mapped";
    if (board->pmp)
        return NULL;
    if (board->lock && !board->lock_state)
        return "with `lock-state = no`, nothing locks the state area";
    return shortfall_of(board->lock, "lock", PROTECTION_STATE);
}

const char *locks_shortfall(const struct board *board, enum board_protection protection)
{
    const char *of_lock = shortfall_of(board->lock, "lock", protection);

    switch (protection) {
    case PROTECTION_BOOTLOADER:
        return board->pmp ? NULL : of_lock;
    case PROTECTION_STATE:
        return shortfall_for_state(board);
    case PROTECTION_READ:
        return locks_room_for_key(board).size ? NULL : of_lock;
    case PROTECTION_SECRET:
        if (board->pmp || board->read_secret || !board->secret.size)
            return NULL;
        return shortfall_of(board->hide, "hide", protection);
    default:
        return of_lock;
    }
}
