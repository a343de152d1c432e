/* From the settings of board.ini to a planned struct kb_config. */
#include "board/board.h"

#include <string.h>
#include <strings.h>

#include "board/choices.h"
#include "board/features.h"
#include "board/locks.h"
#include "board/mcuboot.h"
#include "board/memory_map.h"
#include "board/otp_keys.h"
#include "board/settings.h"
#include "board/stages.h"
#include "board/strategies.h"
#include "cli/command.h"
#include "image/expansion.h"
#include "io/file.h"
#include "storage/records.h"

static bool runs_from(const struct board *board, unsigned slot)
{
    return board_runs_both_slots(board) ||
           (slot == KB_PRIMARY && board_traits(board)->home == KB_IN_SLOT);
}

static bool has_window(const struct board *board)
{
    return board_traits(board)->home != KB_IN_SLOT;
}

static void check_flash(const struct board_flash *device)
{
    if (device->mapped && !ini_find(device->section, "address"))
        ini_fail(device->section, NULL,
                 "%s lacks `address`; add the one at which the CPU sees it, or `mapped = no` for "
                 "an external flash",
                 ini_title(device->section));
    if (device->size > UINT32_MAX - device->flash.base)
        ini_fail(device->section, "sectors",
                 "sectors: these reach the end of the 32-bit address space; lower their count or "
                 "the address");
    if (device->flash.base % device->flash.write_size)
        ini_fail(device->section, "address",
                 "address: this is no multiple of the write size, %u; correct one of the two",
                 device->flash.write_size);
}

static void check_image(const struct board *board, const struct board_image *image)
{
    if (image->optional && image == board->images)
        ini_fail(image->section, "optional",
                 "optional: the first image is the one that is started, so it must be there; "
                 "remove the line");
    if (image->optional && !board->state.size && !board->shared.size)
        ini_fail(image->section, "optional",
                 "optional: the application must be told when this image is absent; add `state` to "
                 "[update] or `shared` to [board]");
    if (!board_traits(board)->one_slot && !image->slot[KB_SECONDARY].size)
        ini_fail(image->section, NULL,
                 "%s lacks `secondary`; add a line such as `secondary = 320K at 0x08060000`",
                 ini_title(image->section));
    if (board_traits(board)->one_slot && image->slot[KB_SECONDARY].size)
        ini_fail(image->section, "secondary",
                 "secondary: the %s strategy has only the primary slot; remove the line",
                 board->strategy->name);
    if (has_window(board) && !image->window.size)
        ini_fail(image->section, NULL,
                 "%s lacks `window`, where the %s strategy runs it; add a line such as `window = "
                 "256K at 0x20010000`",
                 ini_title(image->section), board->strategy->name);
    if (!has_window(board) && image->window.size)
        ini_fail(image->section, "window",
                 "window: only the ram-load and dual-bank strategies have one; remove the line");
    if (board->counter == COUNTER_OTP && !image->otp.size)
        ini_fail(image->section, NULL,
                 "%s lacks `otp`, which `counter = otp` needs; add a line such as `otp = 256 at "
                 "0x1fff7000`",
                 ini_title(image->section));
    if (board->counter != COUNTER_OTP && image->otp.size)
        ini_fail(
            image->section, "otp",
            "otp: nothing uses this area; add `counter = otp` to [update], or remove the line");
}

static const struct board_flash *flash_holding(const struct board *board,
                                               const struct board_range *range)
{
    const struct ini_entry *entry = range->entry;
    const char *names[BOARD_FLASHES_MAX + 1] = {0};

    for (size_t i = 0; i < board->flash_count && board->flashes[i].section; i++) {
        const struct board_flash *device = &board->flashes[i];
        if (range->flash_name
                ? strcasecmp(range->flash_name, device->name) == 0
                : device->mapped && range->address - device->flash.base < device->size)
            return device;
        names[i] = device->name;
    }
    if (range->flash_name)
        ini_fail(entry->section, entry->key, "%s: there is no [flash %s]; %s", entry->key,
                 range->flash_name, words_advice(range->flash_name, names));
    ini_fail(entry->section, entry->key,
             "%s: no mapped flash holds the address 0x%08x; give the CPU's address, or add `in "
             "NAME` for an external flash",
             entry->key, range->address);
}

static struct kb_area area_of(const struct board *board, const struct board_range *range)
{
    if (!range->size)
        return (struct kb_area){0};

    const struct board_flash *device = flash_holding(board, range);
    uint32_t base = device->flash.base;
    if (range->address < base || range->address + range->size > base + device->size)
        ini_fail(range->entry->section, range->entry->key,
                 "%s: this does not lie inside %s, which is %s at 0x%08x (%s); move it or make it "
                 "smaller",
                 range->entry->key, ini_title(device->section), size_text(device->size), base,
                 ini_place(device->section, "sectors"));
    return (struct kb_area){&device->flash, range->address, range->size};
}

static struct kb_area window_of(struct board *board, const struct board_image *image)
{
    if (!image->window.size)
        return (struct kb_area){0};

    struct kb_sectors *sector = allocate(sizeof *sector);
    *sector = (struct kb_sectors){image->window.size, 1};
    struct board_flash *device = &board->flashes[board->flash_count++];
    *device = (struct board_flash){
        .flash = {.sectors = sector,
                  .base = image->window.address,
                  .write_size = 1,
                  .erased = 0xff},
        .name = text_of("window of %s", image->name),
        .driver = "kb_memory_driver",
        .size = image->window.size,
        .sector_runs = 1,
        .mapped = true,
    };
    return (struct kb_area){&device->flash, image->window.address, image->window.size};
}

static void place_image(struct board *board, const struct board_image *image,
                        struct kb_slots *slots)
{
    for (unsigned slot = KB_PRIMARY; slot < plan_slot_count(&board->config); slot++) {
        const char *key = image->slot[slot].entry->key;
        slots->slot[slot] = area_of(board, &image->slot[slot]);
        if (runs_from(board, slot) && !board_flash_of(&slots->slot[slot])->mapped)
            ini_fail(image->section, key,
                     "%s: the %s strategy runs the image in this slot, and the CPU cannot see it; "
                     "move it to a mapped flash, or use `strategy = ram-load`",
                     key, board->strategy->name);
    }
    if (board_traits(board)->one_slot)
        slots->slot[KB_SECONDARY] = kb_area_part(&slots->slot[KB_PRIMARY], 0, 0);
    slots->optional = image->optional;
    slots->otp = area_of(board, &image->otp);
    slots->window = window_of(board, image);
}

/* The line that gave the part of the configuration that is at fault. */
static const char *place_of_fault(const struct board *board, const struct plan_fault *fault)
{
    if (fault->number == &board->config.layout.trailer_unit)
        return settings_place(board, "update", "trailer-unit");
    if (fault->number == &board->config.layout.shared_size)
        return settings_place(board, "board", "shared");

    const struct kb_area *area = fault->area;
    const struct board_range *range = area == &board->config.layout.state ? &board->state : NULL;
    range = area == &board->config.layout.scratch ? &board->scratch : range;
    for (size_t i = 0; i < board->image_count; i++) {
        const struct kb_slots *slots = &board->slots[i];
        const struct board_image *image = &board->images[i];
        for (unsigned slot = KB_PRIMARY; slot <= KB_SECONDARY; slot++)
            range = area == &slots->slot[slot] ? &image->slot[slot] : range;
        range = area == &slots->window ? &image->window : range;
        range = area == &slots->otp ? &image->otp : range;
    }
    if (!range || !range->entry)
        return settings_place(board, "update", "strategy");
    return text_of("%s: %s", ini_place(range->entry->section, range->entry->key),
                   range->entry->key);
}

static void plan(struct board *board)
{
    struct kb_config *config = &board->config;
    config->trial_boots = (uint8_t)board->trial_boots;
    config->images = allocate(2 * board->image_count * sizeof *config->images);
    config->layout.images = board->slots;
    config->layout.image_count = (uint8_t)board->image_count;
    config->layout.state = area_of(board, &board->state);
    config->layout.scratch = area_of(board, &board->scratch);
    config->layout.shared = board->shared.size ? allocate(board->shared.size) : NULL;
    config->layout.shared_size = board->shared.size;
    choices_apply(board);
    features_choose(board);

    const struct strategy *strategy = board->strategy;
    struct plan plan = {.config = config,
                        .images = board->slots,
                        .staging = (enum staging)board->staging,
                        .plan_slots = strategy->plan_slots,
                        .record_bytes =
                            kb_record_room(strategy->record) + features_record_bytes(board)};
    if (!plan_layout(&plan))
        fail("%s: %s", place_of_fault(board, &plan.fault), plan.fault.reason);

    if (board->new_product)
        config->layout.format1_size = 0;

    bool at_offset = strategy->offset_mode && board->staging != STAGE_AT_START;
    config->layout.staging_place = at_offset ? KB_AT_SECOND_SECTOR : KB_AT_START;
    config->layout.mode = at_offset ? strategy->offset_mode : strategy->mode;

    for (size_t i = 0; i < board->image_count; i++)
        if (board->images[i].header_size >= board->slots[i].limit)
            ini_fail(board->images[i].section, "header-size",
                     "a header of %s bytes leaves no room in an image of at most %s; lower "
                     "`header-size` or enlarge the slots",
                     grouped(board->images[i].header_size), grouped(board->slots[i].limit));
}

struct board *board_parse(const char *path, struct bytes text)
{
    struct board *board = allocate(sizeof *board);
    board->path = path;
    board->sections = ini_read(path, text);
    settings_read(board);
    if (!board->flash_count || !board->image_count)
        fail("%s: there is no [%s] section; a board needs at least one flash and one image", path,
             board->flash_count ? "image" : "flash");

    board->strategy = strategy_of(board);
    board->config.strategy = board->strategy->device.part;
    for (size_t i = 0; i < board->flash_count; i++)
        check_flash(&board->flashes[i]);
    for (size_t i = 0; i < board->image_count; i++) {
        check_image(board, &board->images[i]);
        place_image(board, &board->images[i], &board->slots[i]);
    }
    for (size_t i = 0; i < board->key_count; i++)
        board->keys[i].otp_area = area_of(board, &board->keys[i].otp);
    otp_keys_check(board);
    memory_map_check(board);
    if (!board->hide && !board_has(board->waives, PROTECTION_READ))
        board->hide = locks_default_hide(board);
    plan(board);
    stages_complete(board);
    mcuboot_check(board);
    return board;
}

struct board *board_load(const char *path)
{
    return board_parse(path, file_read(path, SMALL_FILE_MAX));
}

unsigned board_image_index(const struct board *board, const char *name)
{
    const char *names[KB_IMAGES_MAX + 1] = {0};
    uint32_t number = 0;

    for (unsigned i = 0; name && i < board->image_count; i++) {
        names[i] = board->images[i].name;
        if (strcasecmp(name, names[i]) == 0)
            return i;
    }
    if (name && (!parse_number(name, &number) || number >= board->image_count))
        fail("%s: there is no [image %s]; %s", board->path, name, words_advice(name, names));
    return number;
}

uint32_t board_running_limit(const struct board *board, unsigned index)
{
    const struct kb_slots *slots = &board->slots[index];
    return board->config.decompresses
               ? kb_expanded_limit(&board->config.layout, &slots->slot[KB_PRIMARY])
               : slots->limit;
}

uint32_t board_home(const struct board *board, unsigned index, unsigned slot)
{
    const struct kb_slots *slots = &board->slots[index];
    if (has_window(board))
        return slots->window.address;
    return slots->slot[runs_from(board, slot) ? slot : KB_PRIMARY].address;
}
