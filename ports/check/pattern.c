#include "check/check.h"

/* Member by member, which the compiler folds. Otherwise the whole configuration would be linked,
 * keys and verifiers included. */
struct kb_area state_area(void)
{
    return (struct kb_area){kb_board_config.layout.state.flash,
                            kb_board_config.layout.state.address,
                            kb_board_config.layout.state.size};
}

struct kb_area area_number(unsigned number)
{
    unsigned slots = 2U * kb_board_config.layout.image_count;

    if (number < slots)
        return kb_board_config.layout.images[number / 2].slot[number % 2];
    return number == slots ? state_area() : (struct kb_area){0};
}

/* Never 0x00 or 0xff, which a blank flash would pass for. */
uint8_t pattern_at(uint32_t address)
{
    uint8_t byte = (uint8_t)(address * UINT32_C(0x9e3779b1) >> 24);
    return byte == 0x00 || byte == 0xff ? 0x5a : byte;
}

struct finding write_pattern(const struct kb_area *area, uint32_t offset, uint32_t size)
{
    uint8_t bytes[KB_WRITE_MAX];

    for (uint32_t i = 0; i < size; i++)
        bytes[i] = pattern_at(area->address + offset + i);
    if (kb_area_write(area, offset, bytes, size) != KB_OK)
        return FAILED_AT("the driver cannot program erased units", area->address + offset);
    return PASSED;
}

struct finding erase_sector(const struct kb_area *area, uint32_t offset)
{
    if (kb_area_erase(area, offset, offset + 1) != KB_OK)
        return FAILED_AT("the driver cannot erase a sector", area->address + offset);
    return PASSED;
}

static struct finding expect(const struct kb_area *area, struct kb_span span, bool blank,
                             const char *why)
{
    uint8_t bytes[64];

    for (uint32_t at = span.start; at < span.end; at += sizeof bytes) {
        uint32_t size = kb_min(span.end - at, sizeof bytes), address = area->address + at;
        if (kb_area_read(area, at, bytes, size) != KB_OK)
            return FAILED_AT("the driver cannot read", address);
        for (uint32_t i = 0; i < size; i++)
            if (bytes[i] != (blank ? area->flash->erased : pattern_at(address + i)))
                return FAILED_AT(why, address + i);
    }
    return PASSED;
}

struct finding expect_pattern(const struct kb_area *area, uint32_t offset, uint32_t size,
                              const char *why)
{
    return expect(area, (struct kb_span){offset, offset + size}, false, why);
}

struct finding expect_blank(const struct kb_area *area, uint32_t offset, uint32_t size,
                            const char *why)
{
    return expect(area, (struct kb_span){offset, offset + size}, true, why);
}
