#include "base/try.h"
#include "storage/area.h"
#include "storage/audit_ring.h"

/* A cell that a cut has left marginal reads well only some of the time. */
enum { READINGS_MAX = 16 };

static kb_status start_sector(const struct kb_audit_log *log)
{
    const struct kb_area *area = &log->place->area;
    struct kb_audit_page page = {KB_AUDIT_PAGE_FORMAT, log->first, log->generation, 0};

    page.check = kb_audit_check(&page, sizeof page);
    KB_TRY(kb_area_erase(area, log->sector, log->sector + 1));
    return kb_area_write(area, log->sector, &page, sizeof page);
}

kb_status kb_audit_append(struct kb_audit_log *log, const struct kb_audit_entry *entry)
{
    uint32_t offset = kb_audit_offset(log->place, log->sector, entry->sequence - log->first);

    KB_TRY(kb_area_write(&log->place->area, offset, entry, sizeof *entry));
    log->next = entry->sequence + 1;
    return KB_OK;
}

/* A damaged entry leaves a hole, which `keelboot audit` reports. */
static kb_status move_page(struct kb_audit_log *log)
{
    const struct kb_audit_log from = *log;
    struct kb_audit_entry entry;

    log->sector = kb_audit_twin(&from);
    log->generation++;
    log->next = log->first;
    KB_TRY(start_sector(log));
    for (uint32_t i = 0; i < from.next - from.first; i++) {
        bool whole = false;
        for (unsigned reading = 0; reading < READINGS_MAX && !whole; reading++)
            whole = kb_audit_load(from.place, from.sector, from.first, i, &entry);
        if (whole)
            KB_TRY(kb_audit_append(log, &entry));
    }
    log->fresh = true;
    return KB_OK;
}

static bool is_full(const struct kb_audit_log *log)
{
    return log->next - log->first == log->place->capacity;
}

kb_status kb_audit_make_room(struct kb_audit_log *log)
{
    /* A full page too, since its last entry may be torn and it is never written again. */
    if (!log->fresh && log->next != log->first)
        KB_TRY(move_page(log));
    if (is_full(log) && log->generation & 1)
        KB_TRY(move_page(log));
    if (is_full(log)) {
        log->sector = kb_audit_twin(log);
        log->generation = 0;
        log->first = log->next;
        log->oldest = log->first - kb_min(log->first, log->place->history);
        log->fresh = false;
    }
    if (!log->fresh)
        KB_TRY(start_sector(log));
    log->fresh = true;
    return KB_OK;
}
