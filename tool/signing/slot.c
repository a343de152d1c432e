#include "signing/slot.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "images/trailer.h"
#include "keelboot/image.h"

enum { DEFAULT_MAX_SECTORS = 128, SMALLEST_TRAILER_UNIT = 8, SWAP_STEPS_PER_SECTOR = 3 };

static uint8_t erased_value(const struct arguments *arguments)
{
    uint32_t value = option_number(arguments, "erased-val", 0, UINT8_MAX, UINT8_MAX);
    if (value != 0 && value != UINT8_MAX)
        fail("--erased-val: flash does not erase to 0x%02" PRIx32 "; give 0 or 0xff", value);
    return (uint8_t)value;
}

static void set_limit(struct slot *slot, const struct arguments *arguments)
{
    uint32_t align = option_number(arguments, "align", 1, KB_WRITE_MAX, 1);
    slot->trailer_unit =
        option_number(arguments, "max-align", 1, KB_WRITE_MAX,
                      align > SMALLEST_TRAILER_UNIT ? align : SMALLEST_TRAILER_UNIT);
    uint64_t sectors = option_number(arguments, "max-sectors", 1, UINT32_MAX, DEFAULT_MAX_SECTORS);
    uint64_t reserve = trailer_reserve(
        slot->trailer_unit, slot->has_confirm_flag ? SWAP_STEPS_PER_SECTOR * sectors * align : 0);

    slot->limit = FIRMWARE_MAX;
    slot->limit_reason = "the most that this tool handles";
    if (slot->size && slot->size < FIRMWARE_MAX + reserve) {
        slot->limit = slot->size > reserve ? (uint32_t)(slot->size - reserve) : 0;
        slot->limit_reason =
            text_of("--slot-size %s less a trailer of %s", grouped(slot->size), grouped(reserve));
    }
}

static void set_address(struct slot *slot, const struct arguments *arguments,
                        const struct firmware *firmware)
{
    uint32_t before = slot->add_header ? slot->header_size : 0;
    slot->has_address = option_is_set(arguments, "hex-addr") ||
                        (firmware->has_address && firmware->address >= before);
    slot->address = option_number(arguments, "hex-addr", 0, UINT32_MAX, firmware->address - before);
}

struct slot slot_from_options(const struct arguments *arguments, const struct firmware *firmware)
{
    if (!option_is_set(arguments, "header-size"))
        fail("sign needs --header-size N: the room before the vector table, such as 0x200");
    if (!option_is_set(arguments, "slot-size"))
        fail("sign needs --slot-size N: the size of the slot, or 0 to leave the fit unchecked");
    struct slot slot = {
        .header_size =
            option_number(arguments, "header-size", sizeof(struct kb_header), UINT16_MAX, 0),
        .add_header = option_is_set(arguments, "pad-header"),
        .size = option_number(arguments, "slot-size", 0, UINT32_MAX, 0),
        .erased = erased_value(arguments),
        .has_confirm_flag = !option_is_set(arguments, "overwrite-only"),
    };
    set_limit(&slot, arguments);
    set_address(&slot, arguments, firmware);
    return slot;
}

void slot_check_fit(const struct slot *slot, const struct firmware *firmware, const char *what,
                    size_t size)
{
    if (size <= slot->limit)
        return;
    size_t excess = size - slot->limit;
    fail("%s: %s is %s bytes, %s over the limit of %s (%s); %s", firmware->path, what,
         grouped(size), grouped(excess), grouped(slot->limit), slot->limit_reason,
         firmware->gap_size < excess
             ? "make the firmware smaller or the slot larger"
             : text_of("nothing lies between 0x%08" PRIx32 " and 0x%08" PRIx32
                       ", so remove what belongs to another memory",
                       firmware->gap_address, firmware->gap_address + firmware->gap_size));
}

static bool has_extension(const char *path, const char *const *extensions)
{
    const char *dot = strrchr(path, '.');
    for (; dot && *extensions; extensions++)
        if (strcasecmp(dot + 1, *extensions) == 0)
            return true;
    return false;
}

static struct bytes requested_trailer(const struct slot *slot, const struct arguments *arguments)
{
    bool confirm = option_is_set(arguments, "confirm");
    if (!confirm && !option_is_set(arguments, "pad") && !option_is_set(arguments, "test"))
        return (struct bytes){0};
    if (!slot->size)
        fail("--slot-size: 0 leaves no place for a trailer; give the slot's size, or leave out "
             "--pad, --test and --confirm");
    return trailer_make(slot->trailer_unit, slot->erased, confirm && slot->has_confirm_flag);
}

static struct bytes hex_file(const struct slot *slot, const char *path, struct bytes image,
                             struct bytes trailer)
{
    if (!slot->has_address)
        fail("%s: a HEX file needs an address, and the input gives none for the header; give "
             "--hex-addr",
             path);
    uint64_t end = (uint64_t)slot->address + (trailer.size ? slot->size : image.size);
    if (end - 1 > UINT32_MAX)
        fail("%s: from 0x%08" PRIx32 " the data would pass the end of the address space; check "
             "--hex-addr",
             path, slot->address);
    const struct span spans[] = {{slot->address, image}, {(uint32_t)(end - trailer.size), trailer}};
    return intel_hex_encode(spans, trailer.size ? 2 : 1);
}

struct bytes slot_file(const struct slot *slot, const struct arguments *arguments, const char *path,
                       struct buffer *image)
{
    static const char *const hex[] = {"hex", "ihex", NULL};
    static const char *const unwritten[] = {"elf", "srec", "s19", "s28", "s37", "mot", "uf2", NULL};
    if (has_extension(path, unwritten))
        fail("%s: images are not written in that format; name the output .bin or .hex", path);

    struct bytes trailer = requested_trailer(slot, arguments);
    if (has_extension(path, hex))
        return hex_file(slot, path, buffer_bytes(image), trailer);
    if (trailer.size) {
        if (slot->size > FIRMWARE_MAX)
            fail("%s: padded to the slot it would take %s bytes, and the limit is %s; check "
                 "--slot-size",
                 path, grouped(slot->size), grouped(FIRMWARE_MAX));
        buffer_fill(image, slot->erased, slot->size - trailer.size - image->size);
        buffer_append(image, trailer);
    }
    return buffer_bytes(image);
}
