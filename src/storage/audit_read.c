#include "storage/area.h"
#include "storage/audit_ring.h"
#include "storage/checksum.h"

_Static_assert(sizeof(struct kb_audit_entry) == 104, "an entry is stored as it stands");

uint32_t kb_audit_check(const void *record, uint32_t size)
{
    return kb_checksum(KB_AUDIT_FORMAT, record, 0, size / 4 - 1);
}

static bool is_whole(const void *record, uint32_t format, uint32_t size)
{
    const uint32_t *words = record;
    return words[0] == format && words[size / 4 - 1] == kb_audit_check(record, size);
}

static bool is_entry(const struct kb_audit_entry *entry, uint32_t sequence)
{
    return entry->sequence == sequence && is_whole(entry, KB_AUDIT_FORMAT, sizeof *entry);
}

bool kb_audit_load(const struct kb_audit_area *place, uint32_t sector, uint32_t first,
                   uint32_t index, struct kb_audit_entry *entry)
{
    uint32_t offset = kb_audit_offset(place, sector, index);
    return kb_area_read(&place->area, offset, entry, sizeof *entry) == KB_OK &&
           is_entry(entry, first + index);
}

static bool load_page(struct kb_audit_log *copy, uint32_t sector)
{
    struct kb_audit_page page;

    if (kb_area_read(&copy->place->area, sector, &page, sizeof page) != KB_OK ||
        !is_whole(&page, KB_AUDIT_PAGE_FORMAT, sizeof page))
        return false;
    copy->sector = sector;
    copy->first = copy->next = page.first;
    copy->generation = page.generation;
    return true;
}

/* Counts the whole entries of a copy of a page, and finds its end. Every boot does this, so mapped
 * flash is read in place. */
static uint32_t survey(struct kb_audit_log *copy)
{
    const struct kb_audit_area *place = copy->place;
    const uint8_t *mapped = kb_area_map(&place->area, copy->sector, place->sector_size);
    struct kb_audit_entry entry;
    uint32_t whole = 0;

    for (uint32_t i = 0; i < place->capacity; i++) {
        if (mapped
                ? is_entry((const void *)(mapped + kb_audit_offset(place, 0, i)), copy->first + i)
                : kb_audit_load(place, copy->sector, copy->first, i, &entry)) {
            copy->next = copy->first + i + 1;
            whole++;
        }
    }
    return whole;
}

/* The copy with more entries. Of two with as many, the later one may end in a torn write. */
static void choose_copy(struct kb_audit_log *log)
{
    struct kb_audit_log twin = *log;
    uint32_t whole = survey(log);

    if (load_page(&twin, kb_audit_twin(log)) && twin.first == log->first &&
        survey(&twin) + (twin.generation < log->generation) > whole)
        *log = twin;
}

void kb_audit_open(struct kb_audit_log *log, const struct kb_audit_area *place)
{
    struct kb_audit_log copy = {.place = place};
    bool found = false;

    *log = copy;
    for (uint32_t sector = 0; sector < place->area.size; sector += place->sector_size) {
        if (load_page(&copy, sector) && (!found || copy.first > log->first)) {
            *log = copy;
            found = true;
        }
    }
    if (found)
        choose_copy(log);
    log->oldest = log->first - kb_min(log->first, place->history);
}

kb_status kb_audit_read(const struct kb_audit_log *log, uint32_t sequence,
                        struct kb_audit_entry *entry)
{
    const struct kb_audit_area *place = log->place;
    uint32_t sector = log->sector;
    uint32_t first = log->first;

    if (sequence < log->oldest || sequence >= log->next)
        return KB_NO_ENTRY;
    if (sequence < first && log->generation & 1)
        sector = kb_audit_twin(log);
    for (; sequence - first >= place->capacity; first -= place->capacity)
        sector = kb_audit_before(place, sector);
    return kb_audit_load(place, sector, first, sequence - first, entry) ? KB_OK : KB_ENTRY_DAMAGED;
}
