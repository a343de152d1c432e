#include "board/stages.h"

#include <string.h>

#include "base/bytes.h"
#include "board/areas.h"
#include "board/features.h"
#include "board/generate_stages.h"
#include "board/hidden_key.h"
#include "board/locks.h"
#include "board/memory_map.h"
#include "board/plan.h"
#include "board/quorums.h"
#include "board/settings.h"
#include "board/strategies.h"
#include "images/text.h"
#include "schemes/scheme.h"
#include "storage/records.h"

enum { SIGNER_CLAUSES_MAX = 8 };

static bool is_used(const struct board *board)
{
    return board->stages.first.size;
}

static void check_apart(const struct board *board, const struct board_range *range)
{
    if (!memory_map_is_own(board, range))
        ini_fail(range->entry->section, range->entry->key,
                 "%s: this overlaps another range of the board; move one of the two",
                 range->entry->key);
}

static struct kb_area erasable(const struct board *board, const struct board_range *range)
{
    const struct board_flash *device = memory_map_flash_at(board, board->stages.record.address);
    const struct ini_entry *entry = range->entry;

    if (!device || memory_map_flash_at(board, range->address) != device ||
        memory_map_flash_at(board, range->address + range->size - 1) != device)
        ini_fail(entry->section, entry->key,
                 "%s: `record`, `code` and `second-copy` must lie in one mapped [flash]; move this",
                 entry->key);
    if (device->start)
        ini_fail(device->section, "start",
                 "start: the first stage reads this flash as a reset leaves it; put the stages in "
                 "one that needs no start");

    const struct kb_area area = {&device->flash, range->address, range->size};
    if (!area_has_boundary(&area, 0) || !area_has_boundary(&area, area.size))
        ini_fail(entry->section, entry->key,
                 "%s: with two stages this is erased, so it must be whole sectors; round it",
                 entry->key);
    return area;
}

static void check_strategy(const struct board *board)
{
    if (!board_traits(board)->reverts || board_traits(board)->home == KB_IN_BANK)
        fail("%s: strategy: a new bootloader is tried as an application is, in place; with "
             "[stages], use swap, direct or ram-load",
             settings_place(board, "update", "strategy"));
}

static void choose(struct board *board)
{
    struct board_stages *stages = &board->stages;
    struct kb_stages *host = allocate(sizeof *host);
    struct kb_nameplate *own = allocate(sizeof *own);

    check_strategy(board);
    if (!board->code.size)
        settings_missing(board, "bootloader", "code", "for the first copy");
    if (stages->second.size != board->code.size)
        ini_fail(stages->second.entry->section, "second-copy",
                 "second-copy: the copies take turns, so give this the size of `code`");
    check_apart(board, &stages->first);
    check_apart(board, &stages->record);
    check_apart(board, &stages->second);
    host->places = (struct kb_copies){
        erasable(board, &stages->record),
        {erasable(board, &board->code), erasable(board, &stages->second)},
    };
    if (sector_at(&host->places.record, 0).end != stages->record.size)
        ini_fail(stages->record.entry->section, "record", "record: give it just one sector");

    own->format = KB_NAMEPLATE_FORMAT;
    own->version = version_parse(text_of("%s: version", settings_place(board, "stages", "version")),
                                 stages->version);
    host->own = stages->nameplate = own;
    host->sha256 = hash_sha256.device;
    stages->host = host;
    board->config.stages = true;
}

static void describe_range(struct buffer *text, uint32_t address, uint32_t size)
{
    buffer_printf(text, "%x+%x ", address, size);
}

/* Devices compare the digest of this text, so it must never change for a board that has not. */
static void describe_area(struct buffer *text, const struct kb_area *area)
{
    describe_range(text, area->address, area->size);
    if (area->size)
        buffer_printf(text, "%x/%x/%x ", sector_at(area, 0).end, area->flash->write_size,
                      area->flash->erased);
}

static void describe_image(struct buffer *text, const struct board *board, size_t index)
{
    const struct kb_slots *slots = &board->slots[index];
    const struct kb_product *product = board->config.products;

    describe_area(text, &slots->slot[KB_PRIMARY]);
    describe_area(text, &slots->slot[KB_SECONDARY]);
    describe_area(text, &slots->otp);
    describe_range(text, slots->window.address, slots->window.size);
    if (product && product[index].vendor_uuid)
        buffer_printf(text, "v%s ", hex_of((struct bytes){product[index].vendor_uuid, UUID_SIZE}));
    if (product && product[index].class_uuid)
        buffer_printf(text, "c%s ", hex_of((struct bytes){product[index].class_uuid, UUID_SIZE}));
}

void stages_complete(struct board *board)
{
    const struct kb_layout *layout = &board->config.layout;
    const struct board_stages *stages = &board->stages;
    struct buffer text = {0};

    if (!is_used(board))
        return;
    buffer_printf(&text, "keelboot board 1 %s %s/%s %x %x %x ", core_names[board->core],
                  board->strategy->name, board->strategy->option ? board->strategy->option : "",
                  board->staging, layout->trailer_unit, board->counter);
    describe_range(&text, stages->first.address, stages->first.size);
    describe_area(&text, &stages->host->places.record);
    describe_area(&text, &stages->host->places.copy[0]);
    describe_area(&text, &stages->host->places.copy[1]);
    describe_area(&text, &layout->state);
    describe_area(&text, &layout->scratch);
    describe_area(&text, &board->audit.place.area);
    describe_range(&text, board->shared.address, board->shared.size);
    describe_range(&text, board->secret.address, board->secret.size);
    describe_range(&text, board->decrypt.methods != 0, hidden_key_range(board).size);
    for (size_t i = 0; i < board->image_count; i++)
        describe_image(&text, board, i);
    memcpy(stages->nameplate->board, hash_bytes(&hash_sha256, buffer_bytes(&text)).data,
           sizeof stages->nameplate->board);
}

void stages_check_hardware(const struct board *board)
{
    const struct board_range *first = &board->stages.first;
    const struct board_flash *device = memory_map_flash_at(board, first->address);

    if (!is_used(board))
        return;
    if (!board_is_cortex_m(board) || !board->vtor)
        ini_fail(first->entry->section, NULL,
                 "two stages need a Cortex-M that can move its vector table; remove this section");
    if (!board->watchdog_ms)
        fail("%s: `watchdog-ms` is needed to end a new bootloader that hangs; add a line such as "
             "`watchdog-ms = 1000` to [bootloader]",
             settings_place(board, "bootloader", "watchdog-ms"));
    if (locks_are_lasting(board))
        fail("%s: lock: %s keeps the bootloader from writing its successor; two stages need a lock "
             "that a reset lifts, or `lock = none` and a waiver of bootloader-lock",
             settings_place(board, "board", "lock"), board->lock);
    if (!board->lock && board_has(board->protects, PROTECTION_BOOTLOADER))
        fail("%s: protects: the stages must be locked anew at each boot, and the file names no "
             "`lock`; name one, or move bootloader-lock to `waives`",
             settings_place(board, "board", "protects"));
    if (device &&
        (memory_map_flash_at(board, first->address + first->size - 1) != device ||
         !area_has_boundary(&(struct kb_area){&device->flash, first->address, first->size},
                            first->size)))
        ini_fail(first->entry->section, "first", "first: give it whole sectors");
}

const struct board *stages_second_copy(const struct board *board)
{
    struct board *other = board_load(board->path);

    other->code = board->stages.second;
    other->stages.second = board->code;
    other->stages.is_second = true;
    return other;
}

struct kb_nameplate stages_nameplate(const struct board *board, const struct board_trust *trust)
{
    struct kb_nameplate nameplate = *board->stages.nameplate;

    nameplate.copy = board->stages.is_second;
    nameplate.key_count = (uint8_t)trust->key_count;
    nameplate.has_keyring = board->keyring != NULL;
    for (size_t id = 0; id < trust->key_count; id++) {
        const struct key *key = &trust->keys[id];
        nameplate.keys[id] = kb_load_le32(hash_bytes(&hash_sha256, key->scheme->encode(key)).data);
    }
    return nameplate;
}

const struct kb_quorum *stages_signers(const struct board *board, const struct board_trust *trust)
{
    const struct kb_quorum *signers =
        board_quorums(board, "signers", trust->keys, trust->key_count);
    const char *place = settings_place(board, "stages", "signers");

    for (const struct kb_quorum *quorum = signers; quorum && quorum->needed; quorum++) {
        if (quorum - signers == SIGNER_CLAUSES_MAX)
            fail("%s: signers: this has more than %d clauses; join some", place,
                 SIGNER_CLAUSES_MAX);
        for (unsigned id = 0; id < trust->key_count; id++)
            if (board_has(quorum->keys, id) && board_key_use(board, id)->expires)
                fail("%s: signers: %s expires, and the bootloader could then never be replaced; "
                     "name keys that last",
                     place, trust->keys[id].name);
    }
    return signers;
}

void stages_check_build(const struct board *board, const struct board_trust *trust,
                        const char *path, struct bytes build)
{
    const struct kb_nameplate wanted = stages_nameplate(board, trust);
    struct kb_nameplate found = {0};

    if (build.size > KB_WRITE_MAX)
        memcpy(&found, build.data + KB_NAMEPLATE_OFFSET, sizeof found);
    if (found.format != wanted.format)
        fail("%s: this is no bootloader for a board with [stages]; build it from %s", path,
             board->path);
    if (found.copy != wanted.copy)
        fail("%s: this is linked for the %s copy; give the other of the two builds", path,
             found.copy ? "second" : "first");
    if (memcmp(&found, &wanted, sizeof found) != 0 || build.size > board->code.size)
        fail("%s: its layout, version or keys are not those of %s; build it again", path,
             board->path);
}

static uint32_t record_of(const struct board *board)
{
    (void)board;
    return KB_RECORD_SUCCESSION;
}

const struct feature feature_stages = {
    .section = "stages",
    .key = "first",
    .is_used = is_used,
    .needs_state = "to remember the trial of a new bootloader",
    .flash = 5 << 10,
    .stack = 1536,
    .record = record_of,
    .relies_on = {PROTECTION_BOOTLOADER, "choose which copy starts, and replace either"},
    .choose = choose,
    .print = stages_print,
    .member = "stages",
};
