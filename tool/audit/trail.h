/* The entries of an audit log, as they were found in a file. */
#ifndef TOOL_AUDIT_TRAIL_H
#define TOOL_AUDIT_TRAIL_H

#include "board/board.h"
#include "keelboot/audit.h"

struct trail {
    struct buffer entries;  /* struct kb_audit_entry: those that are whole, in the order found */
    struct buffer breaches; /* lines, each about something that the bootloader cannot have done */
    size_t breach_count;
    uint32_t oldest;   /* the sequence number that should come first */
    bool lacks_secret; /* the device has one, and the tags could not be checked without it */
    bool may_end_torn; /* the user knows of a power cut, which looks like an edit of the newest */
};

static inline size_t trail_count(const struct trail *trail)
{
    return trail->entries.size / sizeof(struct kb_audit_entry);
}

static inline const struct kb_audit_entry *trail_entry(const struct trail *trail, size_t index)
{
    return (const struct kb_audit_entry *)(const void *)trail->entries.data + index;
}

/* An empty log proves nothing: whoever can edit one can erase it. */
static inline bool trail_is_intact(const struct trail *trail)
{
    return trail_count(trail) && !trail->breach_count && !trail->lacks_secret;
}

/* From entries that stand end to end, as an application or serial recovery hands them over. */
void trail_from_list(struct trail *trail, const char *path, struct bytes list);

/* From the bytes of a log's area, through the reader that the device uses. */
void trail_from_area(struct trail *trail, const char *path, const struct kb_audit_area *place,
                     struct bytes area);

/* Checks numbers, links and tags. Without a secret, a keyed tag cannot be checked. */
void trail_check(struct trail *trail, struct bytes secret);

/* Checks that some entry has this tag, which was noted earlier. */
void trail_check_anchor(struct trail *trail, struct bytes tag);

void trail_breach(struct trail *trail, const char *format, ...) PRINTF_LIKE(2);

#endif
