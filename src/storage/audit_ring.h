/* The audit log's ring. Entries are grouped in pages of one sector, and page p has sector p of the
 * ring as its home.
 *
 * A write that a power cut has torn can read as erased, so no boot appends to a sector that it has
 * not erased itself. It first copies the newest page to the other of two sectors: the home, and the
 * one after it. A full page is left at home. */
#ifndef KB_STORAGE_AUDIT_RING_H
#define KB_STORAGE_AUDIT_RING_H

#include "keelboot/audit.h"

#define KB_AUDIT_PAGE_FORMAT UINT32_C(0x0168626b) /* "kbh", version 1 */

/* Stands in the first stride of a sector, and the entries in the following ones. */
struct kb_audit_page {
    uint32_t format;
    uint32_t first;      /* sequence number */
    uint32_t generation; /* even at home */
    uint32_t check;
};

/* The `check` of a page header or an entry: of the words before its last. */
uint32_t kb_audit_check(const void *record, uint32_t size);

static inline uint32_t kb_audit_after(const struct kb_audit_area *place, uint32_t sector)
{
    sector += place->sector_size;
    return sector == place->area.size ? 0 : sector;
}

static inline uint32_t kb_audit_before(const struct kb_audit_area *place, uint32_t sector)
{
    return (sector ? sector : place->area.size) - place->sector_size;
}

/* The sector that the newest page was copied from, or will be copied to. */
static inline uint32_t kb_audit_twin(const struct kb_audit_log *log)
{
    return log->generation & 1 ? kb_audit_before(log->place, log->sector)
                               : kb_audit_after(log->place, log->sector);
}

static inline uint32_t kb_audit_offset(const struct kb_audit_area *place, uint32_t sector,
                                       uint32_t index)
{
    return sector + (index + 1) * place->stride;
}

/* Whether entry `index` of that sector is whole, and has the number first + index. */
bool kb_audit_load(const struct kb_audit_area *place, uint32_t sector, uint32_t first,
                   uint32_t index, struct kb_audit_entry *entry);

/* Makes room for entry log->next. This can lower that number, by entries that were torn. */
KB_MUST_USE kb_status kb_audit_make_room(struct kb_audit_log *log);

/* Stores a complete entry, directly after kb_audit_make_room(). */
KB_MUST_USE kb_status kb_audit_append(struct kb_audit_log *log, const struct kb_audit_entry *entry);

#endif
