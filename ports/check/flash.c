/* The flash drivers against keelboot/port.h, and the board file against the chip. */
#include "check/check.h"

typedef struct finding area_check(const struct kb_area *area);
typedef struct finding sector_check(const struct kb_area *area, struct kb_span sector);

static struct finding in_each_area(area_check *check)
{
    for (unsigned number = 0; area_number(number).size; number++) {
        struct kb_area area = area_number(number);
        CHECK(check(&area));
    }
    return PASSED;
}

static struct finding in_each_sector(const struct kb_area *area, sector_check *check)
{
    for (struct kb_span sector = {0}; sector.end < area->size;) {
        kb_area_sector(area, sector.end, &sector);
        CHECK(check(area, sector));
    }
    return PASSED;
}

static struct finding erase_and_look(const struct kb_area *area, struct kb_span sector)
{
    const char *why = "an erased sector is not blank; check `sectors` and `erased`";
    uint32_t unit = area->flash->write_size;

    CHECK(erase_sector(area, sector.start));
    CHECK(expect_blank(area, sector.start, unit, why));
    return expect_blank(area, sector.end - unit, unit, why);
}

static struct finding mark_ends(const struct kb_area *area, struct kb_span sector)
{
    const char *why = "a unit does not hold what was programmed; check `write-size`";
    uint32_t unit = area->flash->write_size, last = sector.end - unit;

    CHECK(erase_and_look(area, sector));
    CHECK(write_pattern(area, sector.start, unit));
    if (last != sector.start)
        CHECK(write_pattern(area, last, unit));
    CHECK(expect_pattern(area, sector.start, unit, why));
    return expect_pattern(area, last, unit, why);
}

static struct finding clear_ends(const struct kb_area *area, struct kb_span sector)
{
    const char *why = "work on another sector changed this one; check `sectors` and `address`";
    uint32_t unit = area->flash->write_size;

    CHECK(expect_pattern(area, sector.start, unit, why));
    CHECK(expect_pattern(area, sector.end - unit, unit, why));
    return erase_and_look(area, sector);
}

static struct finding mark_area(const struct kb_area *area)
{
    return in_each_sector(area, mark_ends);
}

static struct finding clear_area(const struct kb_area *area)
{
    return in_each_sector(area, clear_ends);
}

/* Every sector is marked before any is looked at again, so an erase that reaches too far, or into
 * another bank, destroys a mark. */
struct finding check_sectors(void)
{
    CHECK(in_each_area(mark_area));
    return in_each_area(clear_area);
}

/* Trailers are written a unit at a time and from the top down. */
static struct finding units_are_independent(const struct kb_area *area)
{
    const char *why = "programming a unit changed its neighbour; check `write-size`";
    uint32_t unit = area->flash->write_size;

    CHECK(erase_sector(area, 0));
    for (uint32_t at = KB_WRITE_MAX; at > 0; at -= unit) {
        CHECK(expect_blank(area, at - unit, unit, why));
        CHECK(write_pattern(area, at - unit, unit));
    }
    CHECK(expect_pattern(area, 0, KB_WRITE_MAX, why));

    CHECK(erase_sector(area, 0));
    CHECK(write_pattern(area, 0, KB_WRITE_MAX));
    return expect_pattern(area, 0, KB_WRITE_MAX, "a write of many units is incomplete");
}

struct finding check_units(void)
{
    return in_each_area(units_are_independent);
}

static struct finding expect_in_place(const uint8_t *seen, uint32_t address, uint32_t size,
                                      const char *why)
{
    for (uint32_t i = 0; i < size; i++)
        if (seen[i] != pattern_at(address + i))
            return FAILED_AT(why, address + i);
    return PASSED;
}

static struct finding reads_take_any_shape(const struct kb_area *area)
{
    enum { SHAPES = 9 }; /* every alignment and remainder of a double word */

    CHECK(erase_sector(area, 0));
    CHECK(write_pattern(area, 0, KB_WRITE_MAX));
    for (uint32_t offset = 0; offset < SHAPES; offset++) {
        for (uint32_t size = 0; size < SHAPES; size++) {
            uint8_t bytes[SHAPES + 1] = {0};
            if (kb_area_read(area, offset, bytes + 1, size) != KB_OK || bytes[0] || bytes[size + 1])
                return FAILED_AT("a short read fails or overruns its buffer",
                                 area->address + offset);
            CHECK(
                expect_in_place(bytes + 1, area->address + offset, size, "a short read is wrong"));
        }
    }

    const uint8_t *seen = kb_area_map(area, 1, KB_WRITE_MAX - 1);
    if (seen)
        CHECK(
            expect_in_place(seen, area->address + 1, KB_WRITE_MAX - 1, "`map` shows other bytes"));
    return erase_sector(area, 0);
}

struct finding check_reads(void)
{
    return in_each_area(reads_take_any_shape);
}

static struct finding with_bank_shown(unsigned slot)
{
    const struct kb_slots *slots = kb_board_config.layout.images;
    kb_status status = kb_board_config.port.show_bank(slot);

    if (status != KB_OK)
        return FAILED(kb_status_text(status));
    CHECK(check_reads());
    for (unsigned each = KB_PRIMARY; each <= KB_SECONDARY; each++)
        CHECK(write_pattern(&slots->slot[each], 0, KB_WRITE_MAX));
    return expect_in_place(kb_area_map(&slots->window, 0, KB_WRITE_MAX), slots->slot[slot].address,
                           KB_WRITE_MAX, "the window does not show this bank");
}

struct finding check_banks(void)
{
    if (!kb_board_config.port.show_bank)
        return SKIPPED("no `show-bank`");
    CHECK(with_bank_shown(KB_SECONDARY));
    CHECK(with_bank_shown(KB_PRIMARY));
    return check_reads(); /* which leaves the slots blank */
}
