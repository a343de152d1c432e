/* The part of CBOR (RFC 8949) that SMP needs: maps with text keys, read and written in place. */
#ifndef KB_RECOVERY_CBOR_H
#define KB_RECOVERY_CBOR_H

#include <stdbool.h>
#include <stdint.h>

/* The first byte of an item. For the major types, that is without its five low bits. */
enum kb_cbor_type {
    KB_CBOR_UINT = 0x00,
    KB_CBOR_BYTES = 0x40,
    KB_CBOR_TEXT = 0x60,
    KB_CBOR_ARRAY = 0x80,
    KB_CBOR_MAP = 0xa0,
    KB_CBOR_TAG = 0xc0,
    KB_CBOR_SIMPLE = 0xe0,
    KB_CBOR_INDEFINITE = 0x1f, /* added to a type whose end is a break */
    KB_CBOR_FALSE = 0xf4,
    KB_CBOR_TRUE = 0xf5,
    KB_CBOR_NULL = 0xf6,
    KB_CBOR_BREAK = 0xff,
};

/* How deep items of indefinite length may nest in a value. Others may nest without limit. */
enum { KB_CBOR_DEPTH_MAX = 8 };

struct kb_cbor_reader {
    const uint8_t *at, *end;
};

struct kb_cbor_item {
    const uint8_t *content; /* what follows the head; NULL for a key that is absent */
    uint32_t number;        /* the value, length or count; UINT32_MAX for any larger */
    uint8_t type;           /* enum kb_cbor_type */
};

/* Reads one item, and passes over all that it holds. False if it is malformed or cut off. */
bool kb_cbor_read(struct kb_cbor_reader *reader, struct kb_cbor_item *item);

/* Reads a map. `keys` has names that each end in a space, and `values` a zeroed item for each.
 * Other keys and null values are passed over. False also if one of the keys stands twice. */
bool kb_cbor_read_map(struct kb_cbor_reader *reader, const char *keys, struct kb_cbor_item *values);

/* What does not fit is counted in `size`, but not stored. */
struct kb_cbor_writer {
    uint8_t *bytes;
    uint32_t capacity, size;
};

void kb_cbor_put(struct kb_cbor_writer *writer, uint32_t byte);
void kb_cbor_put_head(struct kb_cbor_writer *writer, enum kb_cbor_type type, uint32_t number);

/* `bytes` may lie in the writer's own buffer, at or after the place where they go. */
void kb_cbor_put_string(struct kb_cbor_writer *writer, enum kb_cbor_type type, const uint8_t *bytes,
                        uint32_t size);
void kb_cbor_put_key(struct kb_cbor_writer *writer, const char *key);

/* Each of these writes a key and its value. A flag that is not set is left out. */
void kb_cbor_put_number(struct kb_cbor_writer *writer, const char *key, uint32_t number);
void kb_cbor_put_flag(struct kb_cbor_writer *writer, const char *key, bool set);

#endif
