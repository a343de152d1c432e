#include "factory/contents.h"

#include <openssl/rand.h>

#include "base/bytes.h"
#include "board/mcuboot.h"
#include "board/memory_map.h"
#include "board/production.h"
#include "board/settings.h"
#include "board/stages.h"
#include "keelboot/secret.h"
#include "schemes/key.h"
#include "storage/area.h"

static bool overlaps(struct span span, uint32_t address, uint32_t size)
{
    return size && span.address < address + size && address < span.address + span.content.size;
}

static struct content *insert(struct contents *contents, const char *title,
                              const struct board_flash *device, struct span span)
{
    struct content *content = allocate(sizeof *content), **link = &contents->first;
    struct buffer padded = {0};

    buffer_reserve(&padded, span.content.size + KB_WRITE_MAX);
    buffer_append(&padded, span.content);
    if (device)
        buffer_fill(&padded, device->flash.erased,
                    -(span.address + span.content.size) % device->flash.write_size);
    for (const struct content *other = contents->first; other; other = other->next)
        if (other->device == device && overlaps(other->span, span.address, (uint32_t)padded.size))
            fail("%s: at 0x%08x, the %s would lie over the %s; move one of the two",
                 contents->board->path, span.address, title, other->title);
    while (*link && (*link)->span.address < span.address)
        link = &(*link)->next;
    *content = (struct content){title, device, {span.address, buffer_bytes(&padded)}, false, *link};
    return *link = content;
}

void contents_add(struct contents *contents, const char *title, struct kb_area area,
                  struct bytes bytes)
{
    insert(contents, title, board_flash_of(&area), (struct span){area.address, bytes});
}

static bool is_stack_top(const struct board_range *ram, uint32_t pointer)
{
    return pointer % 4 == 0 && pointer - ram->address - 1 < ram->size;
}

/* A binary states no address, so this is what shows that it was linked for this board. */
static void check_vectors(const struct board *board, const struct firmware *file, uint32_t address)
{
    const uint8_t *table = file->content.data;
    uint32_t stack = file->content.size >= 8 ? kb_load_le32(table) : 0;
    uint32_t reset = file->content.size >= 8 ? kb_load_le32(table + 4) : 0;

    if (!(reset & 1) || reset - address >= file->content.size)
        fail("%s: its reset vector, 0x%08x, is not in its code at 0x%08x, so no device would "
             "start; give the bootloader that was built for this board",
             file->path, reset, address);
    if (board->ram.size && !is_stack_top(&board->ram, stack) &&
        !is_stack_top(&board->boot_ram, stack))
        fail("%s: its first stack pointer, 0x%08x, is not in the RAM of %s, so no device would "
             "start; give the bootloader that was built for this board",
             file->path, stack, board->path);
}

static void check_bootloader(const struct board *board, const struct board_trust *trust,
                             const struct firmware *file, bool production)
{
    const struct kb_key *keys = trust->trust.keys;
    const char *place = settings_place(board, "bootloader", "code");

    if (file->has_address && file->address != board->code.address)
        fail("%s: it starts at 0x%08x, and %s puts the bootloader at 0x%08x; give the one that was "
             "built for this board",
             file->path, file->address, place, board->code.address);
    if (!file->content.size || file->content.size > board->code.size)
        fail("%s: it is %s bytes, and %s gives the bootloader %s; give the one that was built for "
             "this board",
             file->path, grouped(file->content.size), place, grouped(board->code.size));
    if (settings_given(board, "board", "core") && board_is_cortex_m(board))
        check_vectors(board, file, board->code.address);
    if (board->config.stages)
        stages_check_build(board, trust, file->path, file->content);
    for (const struct kb_key *key = keys; key < keys + trust->trust.key_count; key++)
        if (key->form != kb_form_carried &&
            !bytes_hold(file->content, (struct bytes){key->name, key->hash->size}))
            fail("%s: this bootloader does not trust %s; build it again from %s", file->path,
                 trust->keys[key->id].name, board->path);
    if (production && !bytes_hold(file->content, production_stamp(board, trust)))
        fail(
            "%s: this is no production build from %s as it stands, so it may trust other keys or "
            "images; build it with this release's `configure --production`, or PRODUCTION in CMake",
            file->path, board->path);
}

/* It lies as far from each slot as it does from the window, so either bank shows it in its place.
 */
static void add_to_bank(struct contents *contents, unsigned slot, struct bytes code)
{
    const struct board *board = contents->board;
    const struct kb_area *area = &board->slots[0].slot[slot];
    const struct board_flash *device = board_flash_of(area);
    const struct board_range copy = {.address = area->address - board->slots[0].window.address +
                                                board->code.address,
                                     .size = board->code.size};

    if (memory_map_flash_at(board, copy.address) != device ||
        memory_map_flash_at(board, copy.address + copy.size - 1) != device ||
        (copy.address != board->code.address && !memory_map_is_own(board, &copy)))
        ini_fail(board->images[0].section, slot ? "secondary" : "primary",
                 "this slot's bank needs a copy of the bootloader at 0x%08x, and that is not free "
                 "flash; give both banks the layout that `code` and `window` have",
                 copy.address);
    insert(contents, "bootloader", device, (struct span){copy.address, code});
}

void contents_add_bootloader(struct contents *contents, const struct board_trust *trust,
                             const struct firmware *file, bool production)
{
    const struct board *board = contents->board;

    if (board_has_mcuboot(board))
        fail("%s: [mcuboot] is for devices in the field; build for new ones from a file without it",
             settings_place(board, "mcuboot", "code"));
    if (!board->code.size)
        settings_missing(board, "bootloader", "code", "to place the bootloader");
    check_bootloader(board, trust, file, production);
    if (board_traits(board)->home == KB_IN_BANK) {
        add_to_bank(contents, KB_PRIMARY, file->content);
        add_to_bank(contents, KB_SECONDARY, file->content);
    } else {
        insert(contents, "bootloader", memory_map_flash_at(board, board->code.address),
               (struct span){board->code.address, file->content});
    }
}

void contents_add_boot_block(struct contents *contents, uint32_t address,
                             const struct firmware *file)
{
    const struct board *board = contents->board;
    const struct board_flash *device = memory_map_flash_at(board, address);
    const struct board_range range = {.address = address, .size = (uint32_t)file->content.size};

    if (file->has_address && file->address != address)
        fail("%s: it starts at 0x%08x, and not at 0x%08x; give that address", file->path,
             file->address, address);
    if (!device || !range.size || range.size > device->size - (address - device->flash.base) ||
        address % device->flash.write_size || !memory_map_is_own(board, &range))
        fail("%s: its %s bytes at 0x%08x are not whole write units of free flash; leave room for "
             "them in %s, "
             "as by starting `code` later",
             file->path, grouped(range.size), address, board->path);
    insert(contents, "boot block", device, (struct span){address, file->content});
}

void contents_add_first_stage(struct contents *contents, const struct firmware *file)
{
    const struct board *board = contents->board;
    const struct board_range *first = &board->stages.first;
    const struct bytes digest = {board->stages.nameplate->board,
                                 sizeof board->stages.nameplate->board};

    if (file->content.size > first->size || !bytes_hold(file->content, digest))
        fail("%s: this is not the first stage of %s; give the one that was built for it",
             file->path, board->path);
    check_vectors(board, file, first->address);
    insert(contents, "first stage", memory_map_flash_at(board, first->address),
           (struct span){first->address, file->content});
}

void contents_add_key_hashes(struct contents *contents, const struct board_trust *trust)
{
    const struct kb_key *keys = trust->trust.keys;

    for (const struct kb_key *key = keys; key < keys + trust->trust.key_count; key++) {
        const struct board_key *use = board_key_use(contents->board, key->id);
        if (use->otp.size)
            contents_add(contents, text_of("hash of %s", ini_title(use->section)), use->otp_area,
                         (struct bytes){key->name, key->hash->size});
    }
}

void contents_add_secret(struct contents *contents)
{
    const struct board *board = contents->board;
    uint8_t *secret = allocate(KB_SECRET_SIZE);

    if (!board->secret.size)
        settings_missing(board, "board", "secret", "to place a device secret");
    if (RAND_priv_bytes(secret, KB_SECRET_SIZE) != 1)
        fail("the system gave no random numbers, so nothing was written");
    insert(contents, "device secret", memory_map_flash_at(board, board->secret.address),
           (struct span){board->secret.address, {secret, KB_SECRET_SIZE}})
        ->is_secret = true;
}

void contents_check_secret_apart(const struct contents *contents)
{
    const struct board *board = contents->board;
    const struct board_flash *device = memory_map_flash_at(board, board->secret.address);
    struct kb_span sector;

    if (!board->secret.size || !device || !memory_map_is_erased_in_use(board, device))
        return;
    kb_area_sector(&(struct kb_area){&device->flash, device->flash.base, device->size},
                   board->secret.address - device->flash.base, &sector);
    for (const struct content *content = contents->first; content; content = content->next)
        if (content->device == device &&
            overlaps(content->span, device->flash.base + sector.start, sector.end - sector.start))
            fail("--secret: it shares a sector with the %s, so programming one would erase the "
                 "other; use --with-secret",
                 content->title);
}

struct contents contents_split(struct contents *contents, const struct board_flash *device)
{
    struct contents taken = {contents->board, NULL};

    for (struct content **link = &contents->first; *link;) {
        if ((*link)->device == device) {
            insert(&taken, (*link)->title, device, (*link)->span)->is_secret = (*link)->is_secret;
            *link = (*link)->next;
        } else {
            link = &(*link)->next;
        }
    }
    return taken;
}

/* A file has one address space, and a binary has no holes to leave another device out by. */
static void check_fits_one_file(const struct content *first, const struct content *other,
                                const char *path, bool hex)
{
    if (first->device == other->device)
        return;
    const struct content *apart =
        !other->device || (first->device && !first->device->mapped) ? first : other;
    if (hex && apart->device->mapped)
        return;
    fail("%s: the %s lies in %s, which cannot share this file with the %s; give it its own with "
         "--split %s FILE%s",
         path, apart->title, ini_title(apart->device->section),
         (apart == first ? other : first)->title, apart->device->name,
         apart->device->mapped ? ", or name the output .hex" : "");
}

static void refuse_gap_over(const struct contents *contents, const char *path, struct kb_area area,
                            const char *title)
{
    for (const struct content *content = contents->first; content->next; content = content->next) {
        uint32_t end = content->span.address + (uint32_t)content->span.content.size;
        const struct span gap = {end, {NULL, content->next->span.address - end}};
        if (gap.content.size && board_flash_of(&area) == content->device &&
            overlaps(gap, area.address, area.size))
            fail("%s: a binary would fill %s, at 0x%08x, which can be written only once; name the "
                 "output .hex",
                 path, title, area.address);
    }
}

static bool fills(const struct contents *contents, const struct kb_area *area)
{
    for (const struct content *content = contents->first; content; content = content->next)
        if (content->device == board_flash_of(area) &&
            overlaps(content->span, area->address, area->size))
            return true;
    return false;
}

/* A programmer writes a binary's gaps too. These are what a device writes without erasing first. */
static void check_gaps(const struct contents *contents, const char *path)
{
    for (size_t i = 0; i < contents->board->image_count; i++) {
        const struct kb_slots *slots = &contents->board->slots[i];
        const struct kb_area *staging = &slots->slot[KB_SECONDARY];
        refuse_gap_over(contents, path, slots->otp, "the counter's OTP");
        if (fills(contents, staging) && board_flash_of(staging)->write_once)
            refuse_gap_over(contents, path, kb_area_part(staging, staging->size - 1, 1),
                            "the trailer of the staged image");
    }
}

struct bytes contents_file(const struct contents *contents, const char *path, uint32_t uf2_family)
{
    const struct content *first = contents->first;
    bool uf2 = firmware_name_is_uf2(path), hex = !uf2 && firmware_name_is_hex(path);
    size_t count = 0;

    if (!first)
        fail("%s: nothing would go into this file; leave out a --split", path);
    for (const struct content *content = first; content; content = content->next, count++)
        check_fits_one_file(first, content, path, hex);
    struct span *spans = allocate(count * sizeof *spans), *span = spans;
    for (const struct content *content = first; content; content = content->next)
        *span++ = content->span;
    if (hex)
        return intel_hex_encode(spans, spans_join(spans, count, NULL));

    uint8_t erased = first->device ? first->device->flash.erased : 0xff;
    if (uf2 && !uf2_family)
        fail("%s: a UF2 file names its chip; give --uf2-family, such as 0xe48bff56 for the RP2040",
             path);
    if (uf2 && first->device && first->device->write_once && first->device->flash.write_size < 256)
        fail("%s: UF2 fills pages of 256 bytes, and %s takes no second write there; name the "
             "output .hex, or add `write-once = no`",
             path, ini_title(first->device->section));
    if (uf2)
        return uf2_encode(spans, count, uf2_family, erased);
    check_gaps(contents, path);
    if (spans[count - 1].address - spans[0].address > FIRMWARE_MAX)
        fail("%s: its pieces lie too far apart for a binary; name the output .hex", path);
    spans_join(spans, count, &erased);
    return spans[0].content;
}
