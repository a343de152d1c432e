/* Access to a flash area by offset. Every access feeds the watchdog. */
#ifndef KB_STORAGE_AREA_H
#define KB_STORAGE_AREA_H

#include "base/landing.h"
#include "keelboot/layout.h"

/* The offsets from `start` up to, but without, `end`. Aligned like one 64-bit number, it stays in
 * registers when it is passed by value; otherwise GCC copies it through the stack. */
struct kb_span {
    _Alignas(8) uint32_t start;
    uint32_t end;
};

/* A unit that a power cut has left weak is taken not to read the same this many times in a row. */
enum { KB_STEADY_READINGS = 32 };

enum { KB_ATTEMPTS = 4 };

/* Makes the call again while it meets damaged flash. One that writes must begin with its erase. */
#define KB_RETRY(status, call)                                                                     \
    for (unsigned attempts = KB_ATTEMPTS; ((status) = (call)) == KB_FLASH_DAMAGED && --attempts;)  \
    continue

static inline uint32_t kb_min(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

/* `unit` is a power of two. */
static inline uint32_t kb_round_up(uint32_t size, uint32_t unit)
{
    return (size + unit - 1) & -unit;
}

static inline struct kb_area kb_area_part(const struct kb_area *area, uint32_t offset,
                                          uint32_t size)
{
    return (struct kb_area){area->flash, area->address + offset, size};
}

/* Finds the sector that holds `offset`. */
void kb_area_sector(const struct kb_area *area, uint32_t offset, struct kb_span *sector);

/* KB_TOO_LARGE if the bytes do not lie inside the area. */
KB_MUST_USE kb_status kb_area_read(const struct kb_area *area, uint32_t offset, void *bytes,
                                   uint32_t size);

/* The bytes in place, or NULL if they must be read. The caller keeps to the area. */
const uint8_t *kb_area_map(const struct kb_area *area, uint32_t offset, uint32_t size);

/* KB_FLASH_DAMAGED unless the area holds these bytes. The caller keeps to the area. */
KB_MUST_USE kb_status kb_area_compare(const struct kb_area *area, uint32_t offset,
                                      const void *bytes, uint32_t size);

/* kb_area_read(), but KB_FLASH_DAMAGED unless, at some attempt, that many readings agree. */
KB_MUST_USE kb_status kb_area_read_steady(const struct kb_area *area, uint32_t offset, void *bytes,
                                          uint32_t size, unsigned readings);

/* The two below, by address. The caller works that out, and it must lie in the area, so one glitch
 * that spoils either cannot send the write into an image that has been verified. */
KB_MUST_USE kb_status kb_area_program_at(const struct kb_area *area, uint32_t address,
                                         struct kb_units *units, uint32_t size);
KB_MUST_USE kb_status kb_area_write_at(const struct kb_area *area, uint32_t address,
                                       const void *bytes, uint32_t size);

/* Programs `size` bytes at the start of a write unit, fills the last unit with the erased value,
 * and reads it all back. */
static inline __attribute__((always_inline)) KB_MUST_USE kb_status
kb_area_program(const struct kb_area *area, uint32_t offset, struct kb_units *units, uint32_t size)
{
    return kb_area_program_at(area, area->address + offset, units, size);
}

/* The same from any memory, for up to KB_WRITE_MAX bytes. */
static inline __attribute__((always_inline)) KB_MUST_USE kb_status
kb_area_write(const struct kb_area *area, uint32_t offset, const void *bytes, uint32_t size)
{
    return kb_area_write_at(area, area->address + offset, bytes, size);
}

/* Erases every sector that holds a byte from `start` up to `end`. One that is damaged does not keep
 * the rest from being erased. */
kb_status kb_area_erase(const struct kb_area *area, uint32_t start, uint32_t end);

/* Erases and fills `span` of `to` with the same span of `from`. It reports damaged words, but goes
 * on past them, since they may lie where the image does not need them. Flash is read twice. If
 * `from` may be a source, that is read once, since it reads twice what lies under it. */
KB_MUST_USE kb_status kb_area_copy(const struct kb_area *to, const struct kb_area *from,
                                   struct kb_span span, bool may_be_source);

#endif
