#include "board/mcuboot.h"

#include "board/areas.h"
#include "board/locks.h"
#include "board/memory_map.h"
#include "board/plan.h"
#include "board/settings.h"
#include "installer/gate.h"

struct kb_area mcuboot_slot(const struct board *board, unsigned slot)
{
    const struct board_range *given = &board->mcuboot.slot[slot];
    const struct kb_area own = board->slots[0].slot[slot];

    return given->size ? (struct kb_area){own.flash, given->address, given->size} : own;
}

const struct board_range *mcuboot_entrance(const struct board *board)
{
    return board->stages.first.size ? &board->stages.first : &board->code;
}

struct board_range mcuboot_rest_of(const struct board *board, struct board_range range)
{
    uint32_t lead = board->mcuboot.locked ? board->images[0].header_size : KB_GATE_SIZE;
    uint32_t start = board->mcuboot.locked ? board->mcuboot.slot[KB_PRIMARY].address
                                           : board->mcuboot.code.address;

    if (board_has_mcuboot(board) && range.address == start) {
        range.address += lead;
        range.size -= lead;
    }
    return range;
}

static struct kb_area whole_flash(const struct board *board)
{
    const struct board_flash *device = board_flash_of(&board->slots[0].slot[KB_PRIMARY]);
    return (struct kb_area){&device->flash, device->flash.base, device->size};
}

struct kb_area mcuboot_first_sector(const struct board *board)
{
    const struct kb_area flash = whole_flash(board);
    const struct kb_span sector = sector_at(&flash, board->mcuboot.code.address - flash.address);

    return kb_area_part(&flash, sector.start, sector.end - sector.start);
}

static void refuse(const struct board *board, const char *kind, const char *key, const char *why)
{
    fail("%s: %s: with [mcuboot], %s", settings_place(board, kind, key), key, why);
}

/* No installer can see the mode, so the message gives no line that could be copied unread. */
static void check_mode(const struct board *board)
{
    const char *place = settings_place(board, "mcuboot", "mode");

    if (!settings_given(board, "mcuboot", "mode"))
        fail("%s: [mcuboot] lacks `mode`; look in the configuration that the devices' MCUboot was "
             "built with for BOOT_SWAP_USING_MOVE, _SCRATCH or _OFFSET, or BOOT_UPGRADE_ONLY, and "
             "give swap-move, swap-scratch, swap-offset or overwrite",
             place);
    if (board->mcuboot.mode >= SWAP_MODES)
        fail(
            "%s: mode: only an MCUboot that swaps can take an installer; under one that "
            "overwrites, "
            "or has another mode, an installer that finds something wrong could strand the device. "
            "Move these devices with a probe",
            place);
}

static void check_features(const struct board *board)
{
    const struct kb_traits *traits = board_traits(board);

    if (!board_is_cortex_m(board) || !board->vtor)
        refuse(board, "board", "core",
               "the core must be a Cortex-M that can move its vector table");
    if (traits->either_slot || traits->one_slot || traits->home != KB_IN_SLOT)
        refuse(board, "update", "strategy",
               "the application is copied back to the primary slot; use swap or overwrite");
    if (board->image_count > 1)
        ini_fail(board->images[1].section, NULL,
                 "with [mcuboot], there can be only one image; remove this section");
    if (board->decrypt.methods)
        refuse(board, "decrypt", "method",
               "the installer would carry the decryption key in the clear; remove [decrypt]");
    if (board->secret.size)
        refuse(board, "board", "secret", "no factory has put a secret there; remove the line");
    if (locks_are_lasting(board))
        refuse(board, "board", "lock",
               "keelboot goes where the option bytes protect nothing, and this lock would halt it "
               "there; use `lock = none`, and waive bootloader-lock");
    if (whole_flash(board).flash->write_size > KB_GATE_UNIT_MAX)
        refuse(board, "flash", "write-size", "it is at most 32, as in any swap of MCUboot's");
}

static bool holds(struct kb_area outer, uint32_t address, uint32_t size)
{
    return address - outer.address <= outer.size && size <= outer.size - (address - outer.address);
}

static bool meets(struct kb_area area, const struct board_range *range,
                  const struct kb_flash *flash)
{
    return areas_meet(&area, &(struct kb_area){flash, range->address, range->size});
}

static void check_sectors(struct kb_area flash, const struct board_range *range)
{
    uint32_t offset = range->address - flash.address;

    if (range->size &&
        (!holds(flash, range->address, range->size) || !area_has_boundary(&flash, offset) ||
         !area_has_boundary(&flash, offset + range->size)))
        ini_fail(range->entry->section, range->entry->key,
                 "%s: with [mcuboot], this must be whole sectors of the flash at 0x%08x; move it, "
                 "or round it",
                 range->entry->key, flash.address);
}

static void check_starts_at(const struct board_range *range, uint32_t address, uint32_t lead,
                            const char *what)
{
    if (range->address != address || range->size <= lead)
        ini_fail(range->entry->section, range->entry->key,
                 "%s: this must start where %s does, at 0x%08x, and have more than %s bytes",
                 range->entry->key, what, address, grouped(lead));
}

static void check_replacing(const struct board *board)
{
    for (unsigned slot = KB_PRIMARY; slot <= KB_SECONDARY; slot++)
        if (board->mcuboot.slot[slot].size)
            refuse(board, "mcuboot", board->mcuboot.slot[slot].entry->key,
                   "the slots stay as [image] gives them, unless `locked = yes`; remove the line");
    check_sectors(whole_flash(board), &board->stages.first);
    check_sectors(whole_flash(board), &board->stages.record);
    check_starts_at(mcuboot_entrance(board), board->mcuboot.code.address, KB_GATE_SIZE, "MCUboot");
    if (mcuboot_first_sector(board).size < KB_GATE_SIZE)
        refuse(board, "mcuboot", "code",
               "the first sector must hold a gate of 2K; for smaller ones, say `locked = yes`");
}

/* MCUboot goes on reading the trailers of its slots at each boot. */
static void check_clear_of_mcuboot(const struct board *board, const struct board_range *range,
                                   const struct kb_flash *flash)
{
    struct kb_area taken[] = {
        mcuboot_slot(board, KB_PRIMARY),
        mcuboot_slot(board, KB_SECONDARY),
        {whole_flash(board).flash, board->mcuboot.code.address, board->mcuboot.code.size}};

    for (unsigned slot = KB_PRIMARY; slot <= KB_SECONDARY; slot++) {
        uint32_t last = sector_at(&taken[slot], taken[slot].size - 1).start;
        taken[slot] = kb_area_part(&taken[slot], last, taken[slot].size - last);
    }
    for (const struct kb_area *area = taken; area < taken + 3; area++)
        if (meets(*area, range, flash))
            ini_fail(range->entry->section, range->entry->key,
                     "%s: MCUboot keeps its code and the last sector of each of its slots, such as "
                     "the %s at 0x%08x; keep this clear of them",
                     range->entry->key, size_text(area->size), area->address);
}

static void check_behind(const struct board *board)
{
    const struct board_image *image = &board->images[0];
    const struct kb_layout *layout = &board->config.layout;

    if (board->stages.first.size)
        refuse(board, "mcuboot", "locked", "MCUboot is the first stage; remove [stages]");
    if (board->speed)
        refuse(board, "board", "speed", "a locked MCUboot has set the clocks; remove the line");
    for (unsigned slot = KB_PRIMARY; slot <= KB_SECONDARY; slot++) {
        const struct kb_area *own = &board->slots[0].slot[slot];
        const struct board_flash *device = board_flash_of(own);
        const char *name = slot ? "secondary" : "primary";

        if (!board->mcuboot.slot[slot].size)
            settings_missing(board, "mcuboot", name, "with `locked = yes`");
        check_sectors((struct kb_area){own->flash, device->flash.base, device->size},
                      &board->mcuboot.slot[slot]);
        if (!holds(mcuboot_slot(board, slot), own->address, own->size))
            ini_fail(image->section, name, "%s: this must lie inside MCUboot's %s slot; move it",
                     name, name);
    }
    check_starts_at(&board->code, board->mcuboot.slot[KB_PRIMARY].address, image->header_size,
                    "MCUboot's primary slot");
    check_clear_of_mcuboot(board, &board->code, whole_flash(board).flash);
    check_clear_of_mcuboot(board, &board->state, layout->state.flash);
    check_clear_of_mcuboot(board, &board->scratch, layout->scratch.flash);
    for (unsigned slot = KB_PRIMARY; slot <= KB_SECONDARY; slot++)
        check_clear_of_mcuboot(board, &image->slot[slot], board->slots[0].slot[slot].flash);
}

void mcuboot_check(const struct board *board)
{
    if (!board_has_mcuboot(board))
        return;
    check_mode(board);
    check_features(board);
    if (!board->code.size)
        settings_missing(board, "bootloader", "code", "with [mcuboot]");
    check_sectors(whole_flash(board), &board->mcuboot.code);
    check_sectors(whole_flash(board), &board->code);
    for (unsigned slot = KB_PRIMARY; slot <= KB_SECONDARY; slot++)
        if (meets(mcuboot_slot(board, slot), &board->mcuboot.code, whole_flash(board).flash))
            refuse(board, "mcuboot", "code", "this ends before the slots; make it smaller");
    if (board->mcuboot.locked)
        check_behind(board);
    else
        check_replacing(board);
}
