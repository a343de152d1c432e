#include "firmware/pieces.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { GAP_FILL = 0xff }; /* whatever the erased value, as in imgtool */

struct piece {
    uint64_t start, end;
    size_t offset; /* in `data` */
};

void pieces_add(struct pieces *pieces, uint64_t address, struct bytes content)
{
    if (!content.size)
        return;
    if (address > UINT32_MAX || address + content.size - 1 > UINT32_MAX)
        fail("%s: data at 0x%" PRIx64 " passes the 32-bit address space; convert the file with "
             "`objcopy -O binary`",
             pieces->path, address);
    if (content.size > FIRMWARE_MAX - pieces->data.size)
        fail("%s: the firmware is larger than the limit of %s bytes; check that it is the right "
             "file",
             pieces->path, grouped(FIRMWARE_MAX));

    struct piece piece = {address, address + content.size, pieces->data.size};
    struct piece *list = (struct piece *)pieces->list.data;
    size_t count = pieces->list.size / sizeof piece;
    if (count && list[count - 1].end == address)
        list[count - 1].end = piece.end;
    else
        buffer_append(&pieces->list, (struct bytes){(const uint8_t *)&piece, sizeof piece});
    buffer_append(&pieces->data, content);
}

static int by_address(const void *left, const void *right)
{
    const struct piece *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

/* Returns the address after the last byte, and notes the widest gap. */
static uint64_t measure(const struct piece *list, size_t count, struct firmware *firmware)
{
    uint64_t end = list[0].start;
    for (size_t i = 0; i < count; i++) {
        if (list[i].start > end + firmware->gap_size) {
            firmware->gap_address = (uint32_t)end;
            firmware->gap_size = (uint32_t)(list[i].start - end);
        }
        if (list[i].end > end)
            end = list[i].end;
    }
    return end;
}

struct firmware pieces_join(struct pieces *pieces, const char *format)
{
    struct piece *list = (struct piece *)pieces->list.data;
    size_t count = pieces->list.size / sizeof *list;
    if (!count)
        fail("%s: the %s file holds no data to load; build the firmware first", pieces->path,
             format);
    qsort(list, count, sizeof *list, by_address);

    uint64_t base = list[0].start;
    struct firmware firmware = {
        .path = pieces->path, .format = format, .has_address = true, .address = (uint32_t)base};
    uint64_t size = measure(list, count, &firmware) - base;
    if (size > FIRMWARE_MAX)
        fail("%s: the data spans %s bytes and the limit is %s; nothing lies between 0x%08" PRIx32
             " and 0x%08" PRIx32 ", so remove what belongs to another memory",
             pieces->path, grouped(size), grouped(FIRMWARE_MAX), firmware.gap_address,
             firmware.gap_address + firmware.gap_size);

    uint8_t *content = memset(allocate(size), GAP_FILL, size);
    uint64_t filled = base;
    for (const struct piece *piece = list; piece < list + count; piece++) {
        const uint8_t *data = pieces->data.data + piece->offset;
        for (uint64_t at = piece->start; at < filled && at < piece->end; at++)
            if (content[at - base] != data[at - piece->start])
                fail("%s: address 0x%08" PRIx64 " is given two different values; check how the "
                     "file was merged",
                     pieces->path, at);
        memcpy(content + (piece->start - base), data, piece->end - piece->start);
        if (piece->end > filled)
            filled = piece->end;
    }
    firmware.content = (struct bytes){content, size};
    return firmware;
}
