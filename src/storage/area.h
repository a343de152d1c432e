/* Access to a flash area by offset. Every access feeds the watchdog. */
#ifndef KB_STORAGE_AREA_H
#define KB_STORAGE_AREA_H

#include "keelboot/layout.h"

/* The offsets from `start` up to, but without, `end`. Aligned like one 64-bit number, it stays in
 * registers when it is passed by value; otherwise GCC copies it through the stack. */
struct kb_span {
    _Alignas(8) uint32_t start;
    uint32_t end;
};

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

/* Programs up to KB_WRITE_MAX bytes at the start of a write unit, and fills the last unit with the
 * erased value. */
KB_MUST_USE kb_status kb_area_write(const struct kb_area *area, uint32_t offset, const void *bytes,
                                    uint32_t size);

/* Erases every sector that holds a byte from `start` up to `end`. One that is damaged does not keep
 * the rest from being erased, since a copy goes on to program them. */
kb_status kb_area_erase(const struct kb_area *area, uint32_t start, uint32_t end);

/* Erases and fills `span` of `to` with the same span of `from`. Damaged words do not stop it, since
 * what was copied is verified before it is used: the result is KB_OK or KB_FLASH_DEAD. */
KB_MUST_USE kb_status kb_area_copy(const struct kb_area *to, const struct kb_area *from,
                                   struct kb_span span);

#endif
