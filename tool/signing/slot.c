#include "signing/slot.h"

#include <inttypes.h>
#include <string.h>

#include "encryption/encrypt.h"
#include "images/trailer.h"
#include "keelboot/image.h"
#include "storage/area.h"

enum { DEFAULT_MAX_SECTORS = 128, SWAP_STEPS_PER_SECTOR = 3, TRAILER_KEY_SIZE = 16 };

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
                      align > TRAILER_SMALLEST_UNIT ? align : TRAILER_SMALLEST_UNIT);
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
        .holds_data = option_is_set(arguments, "data") || option_is_set(arguments, "non-bootable"),
        .size = option_number(arguments, "slot-size", 0, UINT32_MAX, 0),
        .erased = erased_value(arguments),
        .has_confirm_flag = !option_is_set(arguments, "overwrite-only"),
    };
    slot.header_padding = (uint8_t)option_number(arguments, "pad-value", 0, UINT8_MAX,
                                                 slot.add_header ? slot.erased : 0);
    set_limit(&slot, arguments);
    set_address(&slot, arguments, firmware);
    return slot;
}

/* For a swap, imgtool leaves room for two keys in the trailer. A board file gives the limit itself.
 */
void slot_add_encryption(struct slot *slot, const struct arguments *arguments)
{
    slot->encryption = encryption_from_options(arguments);
    if (slot->encryption && slot->wrap_methods &&
        !(slot->wrap_methods >> slot->encryption->method & 1))
        fail("--encrypt: this makes a record for %s, which is no `method` of %s; give the device's "
             "key",
             wrap_names[slot->encryption->method], option_text(arguments, "board"));
    if (!slot->encryption || !slot->has_confirm_flag || slot->limit == FIRMWARE_MAX ||
        option_is_set(arguments, "board"))
        return;
    size_t size =
        option_is_set(arguments, "save-enctlv") ? slot->encryption->record.size : TRAILER_KEY_SIZE;
    uint32_t reserve = 2 * kb_round_up((uint32_t)size, slot->trailer_unit);
    slot->limit -= kb_min(slot->limit, reserve);
    slot->limit_reason = text_of("%s, and %u for keys", slot->limit_reason, reserve);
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

/* Appends the trailer's parts to `spans`, whose addresses count from the slot's start. */
static size_t add_trailer(struct span *spans, const struct slot *slot,
                          const struct arguments *arguments)
{
    bool confirm = option_is_set(arguments, "confirm"), test = option_is_set(arguments, "test");
    if (!confirm && !test && !option_is_set(arguments, "pad"))
        return 0;
    if (!slot->size)
        fail("--slot-size: 0 leaves no place for a trailer; give the slot's size, or leave out "
             "--pad, --test and --confirm");

    /* For --test imgtool programs the flag as erased, after which write-once flash cannot set it.
     */
    bool has_flag = confirm || (test && !option_is_set(arguments, "board"));
    size_t count = 0;
    if (has_flag && slot->has_confirm_flag) {
        struct buffer flag = {0};
        *buffer_fill(&flag, slot->erased, slot->trailer_unit) =
            confirm ? TRAILER_FLAG_SET : slot->erased;
        spans[count++] = (struct span){slot->size - trailer_flag_distance(slot->trailer_unit),
                                       buffer_bytes(&flag)};
    }
    struct bytes magic = trailer_magic(slot->trailer_unit);
    spans[count++] = (struct span){slot->size - (uint32_t)magic.size, magic};
    return count;
}

static struct bytes hex_file(const struct slot *slot, const char *path, struct span *spans,
                             size_t count)
{
    if (!slot->has_address)
        fail("%s: a HEX file needs an address, and the input gives none for the header; give "
             "--hex-addr",
             path);
    const struct span *last = &spans[count - 1];
    if (last->address + last->content.size - 1 > UINT32_MAX - slot->address)
        fail("%s: from 0x%08" PRIx32 " the data would pass the end of the address space; check "
             "--hex-addr",
             path, slot->address);
    for (size_t i = 0; i < count; i++)
        spans[i].address += slot->address;
    return intel_hex_encode(spans, count);
}

struct bytes slot_file(const struct slot *slot, const struct arguments *arguments, const char *path,
                       struct bytes image)
{
    bool hex = firmware_name_is_hex(path);

    struct span spans[3] = {{0, image}};
    size_t count = 1 + add_trailer(spans + 1, slot, arguments);
    if (count > 1 && slot->size > FIRMWARE_MAX)
        fail("%s: with its trailer it would span %s bytes, and the limit is %s; check --slot-size",
             path, grouped(slot->size), grouped(FIRMWARE_MAX));
    if (hex)
        return hex_file(slot, path, spans, spans_join(spans, count, NULL));
    spans_join(spans, count, &slot->erased);
    return spans[0].content;
}
