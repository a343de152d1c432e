#include "torture/sighting.h"

#include <string.h>

#include "base/bytes.h"
#include "storage/area.h"
#include "torture/raw.h"

enum {
    SHARED_PREFIX = 4,
    SHARED_NOTE = 0xb100, /* plus the image's index */
    NOTE_SLOT = 12,
    OTP_ENTRY = 8,
    OTP_ENTRIES_ENOUGH = 4,
};

bool sighting_holds(const struct field *field, const struct kb_area *area, unsigned number)
{
    const struct release *release = &field->catalog.releases[number];
    return number && release->signed_size <= area->size &&
           memcmp(sim_bytes(area, 0), release->plain.data, release->signed_size) == 0;
}

bool sighting_find(const struct field *field, const struct kb_area *slot, unsigned number,
                   uint32_t *offset)
{
    const struct release *release = &field->catalog.releases[number];

    for (*offset = 0; number && *offset < slot->size; *offset = raw_sector(slot, *offset).end)
        if (memcmp(sim_bytes(slot, *offset), release->plain.data, RELEASE_HEADER) == 0)
            return true;
    return false;
}

/* As the shared area tells the application. */
static uint8_t running_slot(const struct field *field, unsigned index)
{
    const struct kb_layout *layout = &field->device->config.layout;
    const uint8_t *shared = layout->shared;

    if (!field->terms.either_slot)
        return KB_PRIMARY;
    for (uint32_t at = SHARED_PREFIX; at + SHARED_PREFIX + NOTE_SLOT < layout->shared_size;
         at += SHARED_PREFIX + kb_load_le16(shared + at + 2))
        if (kb_load_le16(shared + at) == SHARED_NOTE + index)
            return shared[at + SHARED_PREFIX + NOTE_SLOT] == KB_SECONDARY;
    return KB_PRIMARY;
}

static bool is_steady(const struct kb_area *area, uint32_t offset, uint32_t size)
{
    const struct sim_flash *model = sim_flash_of(area);
    return sim_is_steady(model, area->address - model->first + offset, size);
}

static bool is_set(const struct kb_area *slot, uint32_t flag)
{
    return *sim_bytes(slot, flag) == 1 && is_steady(slot, flag, 1);
}

static bool otp_is_short(const struct kb_area *otp)
{
    unsigned blank = 0;

    if (!otp->size)
        return false;
    uint32_t entry = kb_round_up(OTP_ENTRY, otp->flash->write_size);
    for (uint32_t at = 0; at + entry <= otp->size; at += entry)
        blank += raw_is_blank(otp, at, entry);
    return blank < OTP_ENTRIES_ENOUGH;
}

static void identify(struct field *field, unsigned index, struct sighted *seen)
{
    const struct sim_device *device = field->device;
    const struct kb_slots *slots = &device->slots[index];
    const struct kb_area *slot = &slots->slot[seen->slot];
    uint32_t number = device->images[index].header.version.build;
    uint32_t entry = board_home(field->terms.board, index, seen->slot) + RELEASE_HEADER;

    if (number > field->catalog.count ||
        !sighting_holds(field, field->terms.loads ? &slots->window : slot, number)) {
        oracle_object(&field->oracle, RULE_STARTS, "image %u is started, and is not whole", index);
        return;
    }
    if (index == 0 && device->entry != entry)
        oracle_object(&field->oracle, RULE_PLACE, "the jump goes to %#x, not to %#x", device->entry,
                      entry);
    if (field->terms.banked && *device->shown_bank != seen->slot)
        oracle_object(&field->oracle, RULE_PLACE, "the other bank is on show");
    seen->release = (uint8_t)number;
    seen->weak = !is_steady(slot, 0, (uint32_t)field->catalog.releases[number].plain.size);
}

static struct sighted sight_image(struct field *field, unsigned index)
{
    struct sim_device *device = field->device;
    const struct kb_slots *slots = &device->slots[index];
    struct sighted seen = {.slot = running_slot(field, index)};
    const struct kb_area *idle = &slots->slot[!seen.slot];

    sim_set_calm(device, field->is_searched);
    if (kb_read_report(&device->config.layout, index, &seen.report) != KB_OK)
        seen.report = (struct kb_report){0};
    sim_set_calm(device, false);
    if (!seen.report.absent)
        identify(field, index, &seen);
    else if (!(field->terms.optional >> index & 1))
        oracle_object(&field->oracle, RULE_STARTS, "image %u is absent, and not optional", index);
    seen.counter = sim_counter(device, index);
    seen.request_is_gone = raw_is_blank(idle, idle->size - RAW_MAGIC_SIZE, RAW_MAGIC_SIZE);
    seen.is_marked = is_set(idle, raw_field_offset(&device->config.layout, idle, RAW_SWAP_INFO));
    seen.otp_is_short = otp_is_short(&slots->otp);
    return seen;
}

struct sighting sighting_of_boot(struct field *field, kb_status status)
{
    const struct sim_device *device = field->device;
    struct sighting seen = {.status = status, .wrote = device->power.operations};

    for (const struct sim_flash *model = device->flashes; model->original; model++)
        seen.has_weak_cells |= !sim_is_steady(model, 0, model->size);
    for (unsigned i = 0; status == KB_OK && i < field->terms.images; i++)
        seen.images[i] = sight_image(field, i);
    return seen;
}
