#include "audit/trail.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "storage/area.h"
#include "storage/audit_ring.h"

enum { BREACHES_SHOWN = 20 };

struct dump {
    struct kb_flash flash;
    const uint8_t *bytes;
};

void trail_breach(struct trail *trail, const char *format, ...)
{
    char line[160];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (trail->breach_count++ < BREACHES_SHOWN)
        buffer_printf(&trail->breaches, "%s\n", line);
}

static void keep(struct trail *trail, const struct kb_audit_entry *entry)
{
    buffer_append(&trail->entries, (struct bytes){(const uint8_t *)entry, sizeof *entry});
}

/* Leaves out the version, which is the last byte of the format. */
static bool starts_like(const uint8_t *record, uint32_t format)
{
    return memcmp(record, &format, sizeof format - 1) == 0;
}

static void refuse_later_format(const char *path, const uint8_t *record, uint32_t format)
{
    if (starts_like(record, format) && record[3] > format >> 24 && record[3] != 0xff)
        fail("%s: this log has format %u; read it with the release that wrote it", path, record[3]);
}

void trail_from_list(struct trail *trail, const char *path, struct bytes list)
{
    struct kb_audit_entry entry;

    if (list.size && (list.size < sizeof entry || !starts_like(list.data, KB_AUDIT_FORMAT)))
        fail("%s: this is not a list of audit entries; for a flash dump, give --board", path);
    if (list.size)
        refuse_later_format(path, list.data, KB_AUDIT_FORMAT);
    buffer_reserve(&trail->entries, list.size);
    for (size_t i = 0; i < list.size / sizeof entry; i++) {
        memcpy(&entry, list.data + i * sizeof entry, sizeof entry);
        if (entry.format == KB_AUDIT_FORMAT && entry.check == kb_audit_check(&entry, sizeof entry))
            keep(trail, &entry);
        else
            trail_breach(trail, "the entry at byte %zu is damaged or edited", i * sizeof entry);
    }
    if (list.size % sizeof entry)
        trail_breach(trail, "the file ends inside an entry");
    trail->oldest = trail_count(trail) ? trail_entry(trail, 0)->sequence : 0;
}

static kb_status read_dump(const struct kb_flash *flash, uint32_t address, void *bytes,
                           uint32_t size)
{
    memcpy(bytes, ((const struct dump *)flash)->bytes + address, size);
    return KB_OK;
}

static bool is_blank(const uint8_t *bytes, size_t size, uint8_t erased)
{
    return bytes[0] == erased && memcmp(bytes, bytes + 1, size - 1) == 0;
}

/* The device takes damage to the newest page for a power cut, and goes back to the page's other
 * copy. But a cut tears only the last thing that was written, so no whole entry follows it. */
static void look_past_the_end(struct trail *trail, const char *path, const struct kb_audit_log *log,
                              const struct dump *dump)
{
    const struct kb_audit_area *place = log->place;
    struct kb_audit_entry entry;

    for (uint32_t sector = 0; sector < place->area.size; sector += place->sector_size) {
        refuse_later_format(path, dump->bytes + sector, KB_AUDIT_PAGE_FORMAT);
        for (uint32_t i = 0; i < place->capacity; i++) {
            memcpy(&entry, dump->bytes + kb_audit_offset(place, sector, i), sizeof entry);
            if (entry.format != KB_AUDIT_FORMAT || entry.sequence < log->next)
                continue;
            if (entry.check == kb_audit_check(&entry, sizeof entry))
                trail_breach(trail, "entry %u is cut off from the log by damage or an edit",
                             entry.sequence);
            else if (entry.sequence == log->next && !trail->may_end_torn)
                trail_breach(trail,
                             "the newest entry, %u, was edited or torn; if the power failed "
                             "as it was written, give --power-failed",
                             entry.sequence);
        }
    }
}

void trail_from_area(struct trail *trail, const char *path, const struct kb_audit_area *place,
                     struct bytes area)
{
    static const struct kb_flash_driver driver = {.read = read_dump};
    const struct dump dump = {{.driver = &driver}, area.data};
    struct kb_audit_area dumped = *place;
    struct kb_audit_log log;
    struct kb_audit_entry entry;

    dumped.area = (struct kb_area){&dump.flash, 0, place->area.size};
    kb_audit_open(&log, &dumped);
    trail->oldest = log.oldest;
    buffer_reserve(&trail->entries, area.size);
    for (uint32_t sequence = log.oldest; sequence < log.next; sequence++)
        if (kb_audit_read(&log, sequence, &entry) == KB_OK)
            keep(trail, &entry);
    look_past_the_end(trail, path, &log, &dump);
    if (!trail_count(trail) && !trail->breach_count &&
        !is_blank(area.data + place->sector_size, area.size - place->sector_size,
                  place->area.flash->erased))
        trail_breach(trail, "the area is not blank, yet holds no entry: it was wiped, or this is "
                            "not the board that the dump is from");
}
