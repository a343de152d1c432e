/* `audit`: a byte of flags, and a log's area or a list of entries. */
#include <string.h>

#include "audit/export.h"
#include "audit/summary.h"
#include "fuzz/devices.h"
#include "storage/audit_ring.h"

enum { REPAIR = 1, IS_LIST = 2, WITH_SECRET = 4 };

static struct device device;

static void repair(uint8_t *record, uint32_t size)
{
    uint32_t words[sizeof(struct kb_audit_entry) / 4];

    memcpy(words, record, size);
    if (words[0] != UINT32_MAX)
        kb_store_le32(record + size - 4, kb_audit_check(words, size));
}

static void report(struct trail *trail, bool with_secret)
{
    struct buffer page = {0};

    forbid_refusal();
    trail_check(trail, (struct bytes){device.sim->secret, with_secret ? KB_SECRET_SIZE : 0});
    if (trail_count(trail))
        summary_of_causes(&page, trail);
    summary_of_durations(&page, trail);
    summary_of_limit(&page, trail, 1000);
    trail_as_csv(trail);
    trail_as_json(trail);
}

static void read_list(struct trail *trail, struct bytes input, unsigned flags)
{
    const size_t size = sizeof(struct kb_audit_entry);
    uint8_t *list = writable_copy(input);

    for (size_t at = 0; flags & REPAIR && at + size <= input.size; at += size)
        repair(list + at, size);
    trail_from_list(trail, "list", (struct bytes){list, input.size});
}

/* Whatever the log holds, the device boots, and writes to no word that is in use. */
static void read_area(struct trail *trail, struct bytes input, unsigned flags)
{
    const struct kb_audit_area *place = &device.sim->audit_area;
    uint8_t *dump = memset(allocate(place->area.size), 0xff, place->area.size);

    memcpy(dump, input.data, kb_min((uint32_t)input.size, place->area.size));
    for (uint32_t sector = 0; flags & REPAIR && sector < place->area.size;
         sector += place->sector_size) {
        repair(dump + sector, sizeof(struct kb_audit_page));
        for (uint32_t i = 0; i < place->capacity; i++)
            repair(dump + kb_audit_offset(place, sector, i), sizeof(struct kb_audit_entry));
    }
    device_renew(&device);
    device_poke(device.sim->slots->slot, 0, device.samples[0][VERSION_1].plain);
    device_poke(&place->area, 0, (struct bytes){dump, place->area.size});
    PROMISE(device_boot(&device));
    trail_from_area(trail, "dump", place, (struct bytes){dump, place->area.size});
}

static void prepare(void)
{
    device_make(&device, DEVICE_AUDITED, false);
    const struct kb_audit_area *place = &device.sim->audit_area;

    for (unsigned boots = 0; boots < 16; boots++) {
        struct trail trail = {0};
        device_poke(device.sim->slots->slot, 0, device.samples[0][boots % SAMPLES].plain);
        device.sim->meters.cycles = 100 * boots;
        device_boot(&device);
        if (boots % 5)
            continue;
        struct bytes dump = {sim_bytes(&place->area, 0), place->area.size};
        trail_from_area(&trail, "dump", place, dump);
        PROMISE(trail_count(&trail) && !trail.breach_count);
        seed(REPAIR, (struct bytes){dump.data, (2 + boots / 4) * place->sector_size});
        seed(REPAIR | IS_LIST | WITH_SECRET, buffer_bytes(&trail.entries));
    }
}

static void run(struct bytes input)
{
    unsigned flags = take_number(&input, 1);
    struct trail trail = {0};

    (flags & IS_LIST ? read_list : read_area)(&trail, input, flags);
    report(&trail, flags & WITH_SECRET);
}

const struct target target_audit = {"audit", prepare, run};
