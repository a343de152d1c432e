#include "recovery/cbor.h"

#include <stddef.h>

/* The low bits of a head: a number below 24, or the width of one that follows: 1, 2, 4 or 8. */
enum { LOW_BITS = 0x1f, ONE_BYTE = 24, EIGHT_BYTES = 27 };

static uint32_t bytes_left(const struct kb_cbor_reader *reader)
{
    return (uint32_t)(reader->end - reader->at);
}

static bool read_head(struct kb_cbor_reader *reader, struct kb_cbor_item *item)
{
    if (!bytes_left(reader))
        return false;
    uint8_t first = *reader->at++;
    uint32_t number = first & LOW_BITS;

    item->type = first >= KB_CBOR_SIMPLE || number == KB_CBOR_INDEFINITE ? first : first & 0xe0;
    if (number >= ONE_BYTE && number != KB_CBOR_INDEFINITE) {
        uint32_t width = 1U << (number - ONE_BYTE);
        if (number > EIGHT_BYTES || width > bytes_left(reader))
            return false;
        for (number = 0; width; width--, reader->at++)
            number = number >> 24 ? UINT32_MAX : number << 8 | *reader->at;
    }
    item->number = number;
    item->content = reader->at;
    return true;
}

static bool is_indefinite(uint32_t type)
{
    return (type & LOW_BITS) == KB_CBOR_INDEFINITE;
}

/* `owed` counts the items that must come before the innermost indefinite one may end. Each takes a
 * byte at least, which bounds it. */
bool kb_cbor_read(struct kb_cbor_reader *reader, struct kb_cbor_item *item)
{
    uint32_t owed_outside[KB_CBOR_DEPTH_MAX];
    uint32_t depth = 0;
    struct kb_cbor_item inner;

    for (uint32_t owed = 1; owed || depth; item = &inner) {
        if (!read_head(reader, item))
            return false;
        uint32_t type = item->type;
        if (type == KB_CBOR_BREAK) {
            if (owed)
                return false;
            owed = owed_outside[--depth];
            continue;
        }
        owed -= owed != 0;
        if (type == KB_CBOR_TAG)
            owed++;
        if (type < KB_CBOR_BYTES || type >= KB_CBOR_TAG) {
            if (is_indefinite(type))
                return false;
        } else if (is_indefinite(type)) {
            if (depth == KB_CBOR_DEPTH_MAX)
                return false;
            owed_outside[depth++] = owed;
            owed = 0;
        } else if (item->number > bytes_left(reader) || owed > bytes_left(reader)) {
            return false;
        } else if (type <= KB_CBOR_TEXT) {
            reader->at += item->number;
        } else {
            owed += item->number << (type == KB_CBOR_MAP);
        }
    }
    return true;
}

static struct kb_cbor_item *find_value(const struct kb_cbor_item *key, const char *keys,
                                       struct kb_cbor_item *values)
{
    for (; *keys; keys++, values++) {
        bool same = key->type == KB_CBOR_TEXT;
        uint32_t length = 0;
        for (; *keys != ' '; keys++, length++)
            same = same && length < key->number && key->content[length] == (uint8_t)*keys;
        if (same && length == key->number)
            return values;
    }
    return NULL;
}

bool kb_cbor_read_map(struct kb_cbor_reader *reader, const char *keys, struct kb_cbor_item *values)
{
    struct kb_cbor_item map;

    if (!read_head(reader, &map) || (map.type & ~LOW_BITS) != KB_CBOR_MAP)
        return false;
    while (map.type != KB_CBOR_MAP || map.number--) {
        struct kb_cbor_item key;
        struct kb_cbor_item value;

        if (map.type != KB_CBOR_MAP && bytes_left(reader) && *reader->at == KB_CBOR_BREAK) {
            reader->at++;
            break;
        }
        if (!kb_cbor_read(reader, &key) || !kb_cbor_read(reader, &value))
            return false;
        struct kb_cbor_item *place = find_value(&key, keys, values);
        if (place && value.type != KB_CBOR_NULL) {
            if (place->content)
                return false;
            *place = value;
        }
    }
    return true;
}

void kb_cbor_put(struct kb_cbor_writer *writer, uint32_t byte)
{
    if (writer->size < writer->capacity)
        writer->bytes[writer->size] = (uint8_t)byte;
    writer->size++;
}

void kb_cbor_put_head(struct kb_cbor_writer *writer, enum kb_cbor_type type, uint32_t number)
{
    uint32_t width = number > UINT16_MAX ? 4 : number > UINT8_MAX ? 2 : number >= ONE_BYTE;

    kb_cbor_put(writer, type | (width ? ONE_BYTE + width / 2 : number));
    while (width--)
        kb_cbor_put(writer, number >> 8 * width);
}

void kb_cbor_put_string(struct kb_cbor_writer *writer, enum kb_cbor_type type, const uint8_t *bytes,
                        uint32_t size)
{
    kb_cbor_put_head(writer, type, size);
    for (uint32_t i = 0; i < size; i++)
        kb_cbor_put(writer, bytes[i]);
}

void kb_cbor_put_key(struct kb_cbor_writer *writer, const char *key)
{
    uint32_t length = 0;

    while (key[length])
        length++;
    kb_cbor_put_string(writer, KB_CBOR_TEXT, (const uint8_t *)key, length);
}

void kb_cbor_put_number(struct kb_cbor_writer *writer, const char *key, uint32_t number)
{
    kb_cbor_put_key(writer, key);
    kb_cbor_put_head(writer, KB_CBOR_UINT, number);
}

void kb_cbor_put_flag(struct kb_cbor_writer *writer, const char *key, bool set)
{
    if (set) {
        kb_cbor_put_key(writer, key);
        kb_cbor_put(writer, KB_CBOR_TRUE);
    }
}
