#include "board/memory_map.h"

#include <strings.h>

#include "board/riscv.h"
#include "board/settings.h"

enum {
    MPU_UNIT = 32, /* an MPU keeps the core inside its code to this precision */
    RAM_UNIT = 16, /* the jump wipes RAM in these steps */
    DEFAULT_BOOT_RAM = 16 << 10,
    LEAST_RAM = 1 << 10,
    SHARED_MAX = 0xffff, /* its length is stored in 16 bits */
};

static bool overlap(const struct board_range *a, const struct board_range *b)
{
    return a->size && b->size && a->address < b->address + b->size &&
           b->address < a->address + a->size;
}

static const char *title_of(const struct ini_entry *entry)
{
    return text_of("`%s` of %s", entry->key, ini_title(entry->section));
}

static void keep_apart(const struct board_range *a, const struct board_range *b)
{
    if (overlap(a, b))
        ini_fail(a->entry->section, a->entry->key,
                 "%s: this overlaps %s, which is %s at 0x%08x (line %u); move one of the two",
                 a->entry->key, title_of(b->entry), size_text(b->size), b->address, b->entry->line);
}

static void check_aligned(const struct board_range *range, uint32_t unit)
{
    if (range->address % unit || range->size % unit)
        ini_fail(range->entry->section, range->entry->key,
                 "%s: the size and the address must be multiples of %u; round them",
                 range->entry->key, unit);
}

/* Without VTOR, the first word of RAM tells the bootloader's vectors where to forward to. On
 * RISC-V, its first bytes tell sleeping harts where to go. */
static struct board_range forwarding_word(const struct board *board)
{
    uint32_t size = board_is_riscv(board) ? RISCV_MAILBOX_SIZE : board->vtor ? 0 : 4;
    return (struct board_range){board->ram.address, board->ram.size ? size : 0, NULL, NULL};
}

static struct board_range extent_of(const struct board_flash *device)
{
    bool visible = device->section && device->mapped;
    return (struct board_range){device->flash.base, visible ? device->size : 0, NULL,
                                visible ? ini_find(device->section, "address") : NULL};
}

/* Otherwise its addresses are those of a flash that the CPU cannot see. */
static bool is_visible(const struct board *board, const struct board_range *range)
{
    for (size_t i = 0; range->flash_name && i < board->flash_count; i++)
        if (strcasecmp(range->flash_name, board->flashes[i].name) == 0)
            return board->flashes[i].mapped;
    return true;
}

static void check_area(const struct board *board, const struct board_range *range)
{
    if (is_visible(board, range))
        keep_apart(range, &board->code);
}

/* Everything in RAM that has an owner. The bootloader's `ram` is the application's afterwards. */
static size_t list_claims(const struct board *board, const struct board_range *claims[])
{
    size_t count = 0;
    claims[count++] = &board->shared;
    for (size_t i = 0; i < board->image_count && board_traits(board)->home == KB_IN_RAM; i++)
        claims[count++] = &board->images[i].window;
    return count;
}

static void check_ram(const struct board *board)
{
    const struct board_range *claims[KB_IMAGES_MAX + 4] = {&board->code, &board->boot_ram,
                                                           &board->tcm};
    size_t count = 3 + list_claims(board, claims + 3);
    struct board_range word = forwarding_word(board);

    for (size_t i = 0; i < count; i++) {
        for (size_t other = 0; other < i; other++)
            keep_apart(claims[i], claims[other]);
        for (size_t device = 0; i > 0 && device < board->flash_count; device++) {
            struct board_range extent = extent_of(&board->flashes[device]);
            keep_apart(claims[i], &extent);
        }
        if (overlap(claims[i], &word))
            ini_fail(claims[i]->entry->section, claims[i]->entry->key,
                     "%s: %s; start this at 0x%08x or later", claims[i]->entry->key,
                     board_is_riscv(board)
                         ? "the first bytes of `ram` are for waking harts"
                         : "with `vtor = no`, the first word of RAM is for forwarding interrupts",
                     word.address + (word.size + RAM_UNIT - 1) / RAM_UNIT * RAM_UNIT);
    }
    keep_apart(&board->ram, &board->code);
    check_aligned(&board->ram, 4);
    check_aligned(&board->code, MPU_UNIT);
    check_aligned(&board->tcm, MPU_UNIT);
    check_aligned(&board->shared, 4);
    check_aligned(&board->boot_ram, RAM_UNIT);
    if (board->shared.size > SHARED_MAX)
        fail("%s: shared: the format holds less than 64K; 256 bytes suit one image",
             settings_place(board, "board", "shared"));
}

void memory_map_check(const struct board *board)
{
    for (size_t i = 0; i < board->flash_count; i++) {
        struct board_range extent = extent_of(&board->flashes[i]);
        for (size_t other = 0; other < i; other++) {
            struct board_range earlier = extent_of(&board->flashes[other]);
            keep_apart(&extent, &earlier);
        }
        keep_apart(&board->ram, &extent);
    }
    check_area(board, &board->state);
    check_area(board, &board->scratch);
    for (size_t i = 0; i < board->image_count; i++) {
        check_area(board, &board->images[i].slot[KB_PRIMARY]);
        check_area(board, &board->images[i].slot[KB_SECONDARY]);
        check_area(board, &board->images[i].otp);
    }
    check_ram(board);
}

static bool meets_any(const struct board *board, const struct board_range *range,
                      const struct board_range *const *others)
{
    for (; *others; others++)
        if (*others != range && overlap(range, *others) && is_visible(board, *others))
            return true;
    return false;
}

#define MEETS(...) meets_any(board, range, (const struct board_range *const[]){__VA_ARGS__, NULL})

bool memory_map_is_own(const struct board *board, const struct board_range *range)
{
    const struct board_stages *stages = &board->stages;
    bool taken = MEETS(&board->code, &stages->first, &stages->record, &stages->second) ||
                 MEETS(&board->state, &board->scratch, &board->secret) ||
                 MEETS(&board->ram, &board->boot_ram, &board->shared);

    for (const struct board_image *image = board->images;
         image < board->images + board->image_count; image++)
        taken |= MEETS(&image->slot[KB_PRIMARY], &image->slot[KB_SECONDARY], &image->window,
                       &image->otp);
    for (size_t i = 0; i < board->key_count; i++)
        taken |= MEETS(&board->keys[i].otp);
    return !taken;
}

/* Keeps the larger of the pieces on either side of `hole`. */
static void cut_out(struct board_range *range, const struct board_range *hole)
{
    if (!overlap(range, hole))
        return;
    uint32_t end = range->address + range->size, hole_end = hole->address + hole->size;
    uint32_t below = hole->address > range->address ? hole->address - range->address : 0;
    uint32_t above = end > hole_end ? end - hole_end : 0;

    range->address = below >= above ? range->address : hole_end;
    range->size = below >= above ? below : above;
}

static struct board_range free_ram(const struct board *board, const struct board_range *also_taken)
{
    struct board_range ram = board->ram, word = forwarding_word(board);
    const struct board_range *claims[KB_IMAGES_MAX + 3] = {&word, also_taken};
    size_t count = 2 + list_claims(board, claims + 2);

    for (size_t i = 0; i < count; i++)
        cut_out(&ram, claims[i]);
    if (ram.size < LEAST_RAM)
        fail("%s: ram: less than 1K of it is left for programs; make `shared` or the windows "
             "smaller",
             settings_place(board, "board", "ram"));

    uint32_t skipped = -ram.address % RAM_UNIT;
    ram.address += skipped;
    ram.size = (ram.size - skipped) / RAM_UNIT * RAM_UNIT;
    return ram;
}

struct board_range memory_map_application_ram(const struct board *board)
{
    return free_ram(board, &(struct board_range){0});
}

struct board_range memory_map_bootloader_ram(const struct board *board)
{
    if (board->boot_ram.size)
        return board->boot_ram;

    struct board_range ram = free_ram(board, &board->tcm);
    uint32_t usual = DEFAULT_BOOT_RAM + (board->config.decompresses ? KB_DECOMPRESSION_STACK : 0);
    ram.size = ram.size < usual ? ram.size : usual;
    return ram;
}

struct board_range memory_map_loading_room(const struct board *board)
{
    struct board_range own = memory_map_bootloader_ram(board);
    return free_ram(board, &own);
}

const struct board_flash *memory_map_flash_at(const struct board *board, uint32_t address)
{
    for (const struct board_flash *device = board->flashes;
         device < board->flashes + board->flash_count; device++)
        if (device->section && device->mapped && address - device->flash.base < device->size)
            return device;
    return NULL;
}

bool memory_map_is_erased_in_use(const struct board *board, const struct board_flash *device)
{
    bool found = board->config.layout.state.flash == &device->flash;
    for (size_t i = 0; i < board->image_count; i++)
        for (unsigned slot = KB_PRIMARY; slot <= KB_SECONDARY; slot++)
            found = found || board->slots[i].slot[slot].flash == &device->flash;
    return found;
}
