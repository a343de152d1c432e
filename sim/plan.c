#include "sim/plan.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/bytes.h"
#include "keelboot/decrypt.h"
#include "storage/area.h"
#include "storage/shared.h"
#include "storage/state.h"
#include "storage/trailer.h"

enum { AREAS_MAX = 1 + 4 * KB_IMAGES_MAX, SMALLEST_IMAGE = 512 };

/* Sums of offsets inside an area must not overflow. */
#define AREA_SIZE_MAX (UINT32_C(1) << 30)

static bool __attribute__((format(printf, 3, 4)))
refuse(struct plan_fault *fault, const struct kb_area *area, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault->reason, sizeof fault->reason, format, arguments);
    va_end(arguments);
    fault->area = area;
    return false;
}

static struct kb_span sector_at(const struct kb_area *area, uint32_t offset)
{
    struct kb_span sector;
    kb_area_sector(area, offset, &sector);
    return sector;
}

static bool is_boundary(const struct kb_area *area, uint32_t offset)
{
    return offset == 0 ? sector_at(area, 0).start == 0 : sector_at(area, offset - 1).end == offset;
}

static bool swaps(const struct kb_config *config)
{
    return config->strategy == &kb_swap || config->strategy == &kb_swap_differences;
}

static bool check_sectors(const struct kb_area *area, struct plan_fault *fault)
{
    uint32_t unit = area->flash->write_size;

    if (unit == 0 || unit > KB_WRITE_MAX || unit & (unit - 1))
        return refuse(fault, area, "its flash has a write size of %u; that must be 1, 2, 4 ... %d",
                      unit, KB_WRITE_MAX);
    if (area->size == 0 || area->size > AREA_SIZE_MAX)
        return refuse(fault, area, "its size must be from one sector to 1 GiB");
    if (!is_boundary(area, 0))
        return refuse(fault, area, "it starts inside the sector at %#x; start it on a boundary",
                      area->address + sector_at(area, 0).start);
    if (!is_boundary(area, area->size))
        return refuse(
            fault, area,
            "it ends inside a sector, so an erase would reach beyond it; make it %u bytes",
            sector_at(area, area->size - 1).end);
    for (struct kb_span sector = {0, 0}; sector.end < area->size;) {
        sector = sector_at(area, sector.end);
        if ((sector.end - sector.start) % KB_WRITE_MAX)
            return refuse(fault, area,
                          "it has a sector of %u bytes; describe small pages in groups of %d bytes",
                          sector.end - sector.start, KB_WRITE_MAX);
    }
    return true;
}

static bool check_overlaps(const struct kb_config *config, struct plan_fault *fault)
{
    const struct kb_area *areas[AREAS_MAX] = {&config->layout.state};
    size_t count = 1;

    for (unsigned i = 0; i < config->layout.image_count; i++) {
        const struct kb_slots *slots = &config->layout.images[i];
        areas[count++] = &slots->slot[KB_PRIMARY];
        areas[count++] = &slots->slot[KB_SECONDARY];
        areas[count++] = &slots->otp;
        if (config->strategy == &kb_ram_load)
            areas[count++] = &slots->window;
    }
    for (size_t later = 1; later < count; later++) {
        for (size_t earlier = 0; earlier < later; earlier++) {
            const struct kb_area *a = areas[earlier];
            const struct kb_area *b = areas[later];
            if (a->size && b->size && a->flash == b->flash &&
                (b->address - a->address < a->size || a->address - b->address < b->size))
                return refuse(fault, b, "it overlaps the area from %#x to %#x; move one of them",
                              a->address, a->address + (a->size - 1));
        }
    }
    return true;
}

/* The first thing in the configuration that cannot work without a state area, or NULL. */
static const char *state_user(const struct kb_config *config)
{
    if (swaps(config))
        return "a swap keeps its progress";
    if (config->counter == &kb_state_counter)
        return "this counter is kept";
    for (kb_rule *const *rule = config->rules; rule && *rule; rule++)
        if (*rule == kb_rule_version)
            return "refusing older versions keeps the newest";
    if (config->strategy == &kb_overwrite)
        return NULL;
    if (config->counter) /* a torn confirmation could raise it, and then read as none */
        return "before a counter rises, the confirmation is stored";
    if (config->trial_boots > 1)
        return "several trial boots are counted";
    return config->layout.image_count > 1 ? "several images are kept in step" : NULL;
}

static bool plan_snapshot(struct kb_config *config, struct plan_fault *fault)
{
    size_t each =
        sizeof(struct kb_record) + (config->decryption && swaps(config) ? KB_SWAP_KEYS_SIZE : 0);
    size_t start = offsetof(struct kb_snapshot, records);

    config->layout.snapshot_size = (uint32_t)(start + config->layout.image_count * each);
    return config->layout.snapshot_size <= sizeof(struct kb_snapshot) ||
           refuse(fault, NULL,
                  "a swap that decrypts can record the keys of %zu images; use fewer, or overwrite",
                  (sizeof(struct kb_snapshot) - start) / each);
}

static bool check_state(const struct kb_config *config, struct plan_fault *fault)
{
    const struct kb_area *state = &config->layout.state;

    if (!state->size) {
        const char *user = state_user(config);
        return !user || refuse(fault, NULL, "%s in the state area; add one of two sectors", user);
    }
    if (!check_sectors(state, fault))
        return false;
    if (!is_boundary(state, state->size / 2))
        return refuse(fault, state,
                      "one half must survive while the other is erased; give it two equal halves "
                      "of whole sectors");

    uint32_t unit = state->flash->write_size;
    uint32_t half = kb_round_up(kb_snapshot_size(&config->layout), unit) +
                    2 * kb_round_up(sizeof(uint32_t), unit);
    return state->size / 2 >= half ||
           refuse(fault, state, "each half must hold %u bytes; make it %u bytes or more", half,
                  2 * half);
}

void plan_trailer_magic(uint8_t magic[16], uint16_t unit)
{
    static const uint8_t magic_of_8[] = {0x77, 0xc2, 0x95, 0xf3, 0x60, 0xd2, 0xef, 0x7f,
                                         0x35, 0x52, 0x50, 0x0f, 0x2c, 0xb6, 0x79, 0x80};
    static const uint8_t after_the_unit[] = {0x2d, 0xe1, 0x5d, 0x29, 0x41, 0x0b, 0x8d,
                                             0x77, 0x67, 0x9c, 0x11, 0x0f, 0x1f, 0x8a};

    memcpy(magic, magic_of_8, sizeof magic_of_8);
    if (unit != 8) {
        kb_store_le16(magic, unit);
        memcpy(magic + 2, after_the_unit, sizeof after_the_unit);
    }
}

static bool plan_trailer(struct kb_layout *layout, struct plan_fault *fault)
{
    uint16_t least = 8;

    for (unsigned i = 0; i < 2U * layout->image_count; i++)
        if (least < layout->images[i / 2].slot[i % 2].flash->write_size)
            least = layout->images[i / 2].slot[i % 2].flash->write_size;
    uint16_t unit = layout->trailer_unit ? layout->trailer_unit : least;
    if (unit < least || unit > KB_WRITE_MAX || unit & (unit - 1)) {
        fault->number = &layout->trailer_unit;
        return refuse(fault, NULL,
                      "trailer fields %u bytes apart could share a write unit; use a power of two "
                      "from %u to %d",
                      unit, least, KB_WRITE_MAX);
    }

    layout->trailer_unit = unit;
    plan_trailer_magic(layout->trailer_magic, unit);
    return true;
}

/* The bytes of a slot that lie below the sectors of its trailer. */
static uint32_t room_in(const struct kb_layout *layout, const struct kb_area *slot)
{
    uint32_t depth = kb_trailer_depth(layout, KB_SWAP_INFO);
    return slot->size > depth ? sector_at(slot, slot->size - depth).start : 0;
}

/* Whether images of up to `size` bytes can be swapped between two places, in both directions.
 * A sector that is being parked must not reach bytes that are still to be installed, so the places
 * lie at least as far apart as a parking sector and a primary sector that overlap it reach. */
static bool can_swap(const struct kb_slots *slots, uint32_t low, uint32_t high, uint32_t size)
{
    const struct kb_area *secondary = &slots->slot[KB_SECONDARY];

    for (struct kb_span sector = {0, 0}; sector.end < size;) {
        sector = sector_at(&slots->slot[KB_PRIMARY], sector.end);
        uint32_t last = kb_min(sector.end, size) - 1;
        if (sector_at(secondary, low + last).end > high + sector.start ||
            sector_at(secondary, high + sector.start).start < low + last + 1)
            return false;
    }
    return true;
}

/* Finds where to park for images staged at `staged`: the sector boundary that leaves most room.
 * Returns that room, or 0. */
static uint32_t find_parking(const struct kb_layout *layout, const struct kb_slots *slots,
                             uint32_t staged, uint32_t *parked)
{
    const struct kb_area *secondary = &slots->slot[KB_SECONDARY];
    uint32_t end = room_in(layout, secondary);

    for (*parked = 0; *parked < end && staged < end; *parked = sector_at(secondary, *parked).end) {
        uint32_t low = kb_min(*parked, staged);
        uint32_t high = *parked + staged - low;
        uint32_t size = kb_min(end - high, room_in(layout, &slots->slot[KB_PRIMARY]));
        if (low != high && can_swap(slots, low, high, size))
            return size;
    }
    return 0;
}

/* The smallest piece that is whole sectors wherever an image can lie, with a bit for each. */
static uint32_t find_grain(const struct kb_slots *slots)
{
    for (uint32_t grain = KB_WRITE_MAX; grain <= slots->limit / 2; grain += KB_WRITE_MAX) {
        bool fits = (uint64_t)grain * KB_PIECES_MAX >= slots->limit;
        for (uint32_t at = grain; fits && at < slots->limit; at += grain) {
            fits = is_boundary(&slots->slot[KB_PRIMARY], at);
            for (size_t place = 0; place < KB_PLACES; place++)
                fits &= is_boundary(&slots->slot[KB_SECONDARY], slots->places[place] + at);
        }
        if (fits)
            return grain;
    }
    return 0;
}

static bool plan_swap(const struct kb_config *config, struct kb_slots *slots, enum staging staging,
                      struct plan_fault *fault)
{
    const struct kb_area *secondary = &slots->slot[KB_SECONDARY];
    uint32_t second_sector = sector_at(secondary, 0).end;

    slots->places[0] = staging == STAGE_AT_SECOND_SECTOR ? second_sector : 0;
    slots->places[1] = staging == STAGE_AT_START ? 0 : second_sector;
    for (size_t i = 0; i < 2; i++)
        slots->limit = kb_min(slots->limit, find_parking(&config->layout, slots, slots->places[i],
                                                         &slots->places[i ^ 2]));
    if (slots->limit < SMALLEST_IMAGE)
        return refuse(fault, secondary,
                      "a swap needs room here for the image, a trailer sector and a gap as large "
                      "as the largest sector of either slot; enlarge it");
    if (config->strategy == &kb_swap_differences && !(slots->grain = find_grain(slots)))
        return refuse(fault, secondary,
                      "equal sectors can be skipped only where the two slots' sector boundaries "
                      "meet at regular steps; turn that option off");
    return true;
}

static bool plan_window(const struct kb_config *config, struct kb_slots *slots,
                        struct plan_fault *fault)
{
    if (config->strategy != &kb_dual_bank && config->strategy != &kb_ram_load)
        return true;
    if (slots->window.size < SMALLEST_IMAGE)
        return refuse(fault, NULL, "this strategy needs a window, where each image runs; add one");
    slots->limit = kb_min(slots->limit, slots->window.size);
    return true;
}

static bool check_otp(const struct kb_area *otp, struct plan_fault *fault)
{
    if (!otp->size)
        return refuse(fault, NULL, "this counter needs an OTP area for each image; add one");

    uint32_t entry = kb_round_up(2 * sizeof(uint32_t), otp->flash->write_size);
    if ((otp->address - otp->flash->base) % otp->flash->write_size || otp->size < 2 * entry)
        return refuse(fault, otp, "it must start on a write unit and hold %u bytes or more",
                      2 * entry);
    return true;
}

static bool plan_image(const struct kb_config *config, struct kb_slots *slots, enum staging staging,
                       struct plan_fault *fault)
{
    memset(slots->places, 0, sizeof slots->places);
    slots->limit = UINT32_MAX;
    for (size_t i = 0; i < 2; i++) {
        uint32_t room = room_in(&config->layout, &slots->slot[i]);
        if (room < SMALLEST_IMAGE)
            return refuse(fault, &slots->slot[i],
                          "the trailer takes its last sector, which leaves no room for an image; "
                          "add sectors");
        slots->limit = kb_min(slots->limit, room);
    }
    if (config->counter == &kb_otp_counter && !check_otp(&slots->otp, fault))
        return false;
    return swaps(config) ? plan_swap(config, slots, staging, fault)
                         : plan_window(config, slots, fault);
}

static enum kb_mode mode_of(const struct kb_config *config, enum staging staging)
{
    if (swaps(config))
        return staging == STAGE_AT_START ? KB_MODE_SWAP : KB_MODE_SWAP_OFFSET;
    if (config->strategy == &kb_overwrite)
        return KB_MODE_OVERWRITE;
    return config->strategy == &kb_ram_load ? KB_MODE_RAM_LOAD : KB_MODE_DIRECT;
}

bool plan_layout(struct kb_config *config, struct kb_slots *images, enum staging staging,
                 struct plan_fault *fault)
{
    struct kb_layout *layout = &config->layout;

    fault->number = NULL;
    if (layout->image_count < 1 || layout->image_count > KB_IMAGES_MAX)
        return refuse(fault, NULL, "a board has from 1 to %d images", KB_IMAGES_MAX);
    if (config->strategy == &kb_dual_bank && layout->image_count > 1)
        return refuse(fault, NULL, "the banks switch as a whole, so they can hold one image only");
    if (layout->shared_size && layout->shared_size < KB_SHARED_MINIMUM(layout->image_count)) {
        fault->number = &layout->shared_size;
        return refuse(fault, NULL, "the shared area must hold %zu bytes or more",
                      KB_SHARED_MINIMUM(layout->image_count));
    }
    for (unsigned i = 0; i < 2U * layout->image_count; i++)
        if (!check_sectors(&images[i / 2].slot[i % 2], fault))
            return false;
    if (!plan_snapshot(config, fault) || !check_state(config, fault) ||
        !check_overlaps(config, fault) || !plan_trailer(layout, fault))
        return false;
    for (unsigned i = 0; i < layout->image_count; i++)
        if (!plan_image(config, &images[i], staging, fault))
            return false;
    layout->mode = (uint8_t)mode_of(config, staging);
    return true;
}
