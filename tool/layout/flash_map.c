#include "layout/flash_map.h"

#include "board/hidden_key.h"
#include "board/locks.h"
#include "board/memory_map.h"
#include "board/settings.h"

struct survey {
    const struct board *board;
    struct flash_map map;
    struct map_memory elsewhere;
};

/* The protection and what gives it. A claim that no lock backs is not repeated. */
static const char *lock_text(const struct board *board, enum board_protection protection)
{
    const char *name = protection_names[protection];
    bool hides = protection == PROTECTION_SECRET || protection == PROTECTION_READ;
    const char *means = board->pmp ? "the PMP" : hides ? locks_hide(board) : board->lock;

    if (protection == PROTECTION_SECRET && !board->pmp && (board->hide || board->read_secret))
        means = board->hide ? board->hide : board->read_secret;
    if (!means)
        means = board->lock;
    if (board_has(board->waives, protection))
        return text_of("none: %s is waived", name);
    if (!means || locks_shortfall(board, protection))
        return "none";
    return board_has(board->protects, protection) || protection == PROTECTION_READ
               ? text_of("%s, by %s", name, means)
               : "none";
}

static void insert(struct map_memory *memory, struct map_area area)
{
    struct map_area **link = &memory->first;

    while (*link && (*link)->address < area.address)
        link = &(*link)->next;
    area.next = *link;
    *link = allocate(sizeof area);
    **link = area;
}

static void add_in(struct survey *survey, const struct board_flash *device, struct map_area area)
{
    struct map_memory *memory = &survey->elsewhere;

    for (size_t i = 0; i < survey->map.memory_count; i++)
        if (survey->map.memories[i].device == device)
            memory = &survey->map.memories[i];
    if (area.size)
        insert(memory, area);
}

static void add_range(struct survey *survey, struct board_range range, enum area_kind kind,
                      const char *title, const char *lock)
{
    add_in(survey, memory_map_flash_at(survey->board, range.address),
           (struct map_area){title, lock, kind, range.address, range.size, 0, NULL});
}

static void add_area(struct survey *survey, struct kb_area area, enum area_kind kind,
                     const char *title, const char *lock)
{
    add_in(survey, board_flash_of(&area),
           (struct map_area){title, lock, kind, area.address, area.size, 0, NULL});
}

/* With two banks, each has a copy as far from its slot as `code` is from the window. */
static void add_bootloader(struct survey *survey)
{
    const struct board *board = survey->board;
    const struct kb_slots *slots = &board->slots[0];
    bool has_banks = slots->window.size && memory_map_flash_at(board, slots->window.address);

    for (unsigned bank = 0; bank < (has_banks ? 2 : 1) && board->code.size; bank++) {
        uint32_t shift = has_banks ? slots->slot[bank].address - slots->window.address : 0;
        struct board_range code = hidden_key_rest_of_code(board), key = hidden_key_range(board);
        code.address += shift;
        key.address += shift;
        add_range(survey, code, AREA_BOOTLOADER, shift ? "bootloader's copy" : "bootloader",
                  lock_text(board, PROTECTION_BOOTLOADER));
        add_range(survey, key, AREA_OTHER, "decryption key", lock_text(board, PROTECTION_READ));
    }
}

static void add_stages(struct survey *survey)
{
    const struct board_stages *stages = &survey->board->stages;
    const char *lock = lock_text(survey->board, PROTECTION_BOOTLOADER);

    add_range(survey, stages->first, AREA_BOOTLOADER, "first stage", lock);
    add_range(survey, stages->record, AREA_STATE, "first stage's record", lock);
    add_range(survey, stages->second, AREA_BOOTLOADER, "bootloader's second copy", lock);
}

/* Features take their room from the end of `state`: first the audit log, and then the seals. */
static void add_state(struct survey *survey)
{
    const struct board *board = survey->board;
    const struct kb_area state = board->config.layout.state, log = board->audit.place.area;
    const struct kb_area seals = {state.flash, state.address + state.size,
                                  board->state.size - state.size - log.size};
    const char *lock = lock_text(board, PROTECTION_STATE);

    add_area(survey, state, AREA_STATE, "state", lock);
    add_area(survey, seals, AREA_STATE, "seals", lock);
    add_area(survey, log, AREA_STATE, "audit log", lock);
}

static void add_image(struct survey *survey, size_t index)
{
    const struct board *board = survey->board;
    const struct kb_slots *slots = &board->slots[index];
    const struct board_image *image = &board->images[index];
    const char *suffix = board->image_count > 1 ? text_of(" of %s", image->name) : "";

    for (unsigned i = KB_PRIMARY; i <= KB_SECONDARY; i++) {
        const struct kb_area *slot = &slots->slot[i];
        uint32_t limit =
            i == KB_PRIMARY ? board_running_limit(board, (unsigned)index) : slots->limit;
        add_in(survey, board_flash_of(slot),
               (struct map_area){text_of("%s slot%s", i ? "secondary" : "primary", suffix),
                                 i ? "none" : lock_text(board, PROTECTION_SLOT),
                                 i ? AREA_SECONDARY : AREA_PRIMARY, slot->address, slot->size,
                                 slot->size - limit, NULL});
    }
    add_area(survey, slots->otp, AREA_OTHER, text_of("security counter%s", suffix),
             "one-time memory");
    survey->map.notes[index] =
        text_of("The largest image%s is %s bytes, with its header of %s and its signatures.",
                suffix, grouped(slots->limit), grouped(image->header_size));
}

static void add_unused(struct map_memory *memory)
{
    uint64_t at = memory->device->flash.base, end = at + memory->device->size;

    for (const struct map_area *area = memory->first; at < end; area = area->next) {
        uint64_t start = area ? area->address : end;
        if (start > at)
            insert(memory, (struct map_area){"unused", "", AREA_UNUSED, (uint32_t)at,
                                             (uint32_t)(start - at), 0, NULL});
        if (!area)
            break;
        if (at < start + area->size)
            at = start + area->size;
    }
}

static const char *title_of(const struct board_flash *device)
{
    struct buffer title = {0};

    buffer_printf(&title, "%s %s%s in sectors of", ini_title(device->section),
                  size_text(device->size), device->mapped ? "" : ", not mapped,");
    for (size_t i = 0; i < device->sector_runs; i++)
        buffer_printf(&title, "%s %u x %s", i ? "," : "", device->flash.sectors[i].count,
                      size_text(device->flash.sectors[i].size));
    return buffer_text(&title);
}

static const char *waste_of(const struct flash_map *map)
{
    uint64_t unused = 0, spare = 0;

    for (size_t i = 0; i < map->memory_count; i++) {
        for (const struct map_area *area = map->memories[i].first; area; area = area->next) {
            unused += area->kind == AREA_UNUSED ? area->size : 0;
            spare += area->spare;
        }
    }
    return text_of(
        "%s bytes belong to no area, and the largest image%s %s bytes of the slots spare.",
        grouped(unused), map->notes[1] ? "s leave" : " leaves", grouped(spare));
}

struct flash_map flash_map_of(const struct board *board)
{
    struct survey survey = {.board = board, .elsewhere.title = "Outside every [flash]"};
    struct flash_map *map = &survey.map;

    for (size_t i = 0; i < board->flash_count && board->flashes[i].section; i++)
        map->memories[map->memory_count++] =
            (struct map_memory){title_of(&board->flashes[i]), &board->flashes[i], NULL};
    add_bootloader(&survey);
    add_stages(&survey);
    add_state(&survey);
    add_area(&survey, board->config.layout.scratch, AREA_OTHER, "scratch area", "none");
    add_range(&survey, board->secret, AREA_OTHER, "device secret",
              lock_text(board, PROTECTION_SECRET));
    for (size_t i = 0; i < board->image_count; i++)
        add_image(&survey, i);
    for (size_t i = 0; i < board->key_count; i++)
        add_area(&survey, board->keys[i].otp_area, AREA_OTHER,
                 text_of("hash of %s", ini_title(board->keys[i].section)), "one-time memory");

    for (size_t i = 0; i < map->memory_count; i++)
        add_unused(&map->memories[i]);
    if (survey.elsewhere.first)
        map->memories[map->memory_count++] = survey.elsewhere;
    map->notes[board->image_count] = waste_of(map);
    return *map;
}
