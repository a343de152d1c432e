/* The end of a slot, as MCUboot's applications read and write it. */
#ifndef KB_STORAGE_TRAILER_H
#define KB_STORAGE_TRAILER_H

#include "keelboot/layout.h"

enum { KB_TRAILER_MAGIC_SIZE = 16 };

/* In the order in which they stand, back from the end. */
enum kb_field { KB_MAGIC, KB_IMAGE_OK, KB_COPY_DONE, KB_SWAP_INFO };

enum kb_reading { KB_BLANK, KB_SET, KB_GARBLED, KB_SILENT /* the flash is dead */ };

/* Sets of fields. */
enum {
    KB_TRAILER_ERASED = 0,
    KB_TRAILER_REQUEST = 1 << KB_MAGIC,
    KB_TRAILER_REQUEST_PERMANENT = KB_TRAILER_REQUEST | 1 << KB_IMAGE_OK,
    KB_TRAILER_TRIAL = 1 << KB_MAGIC | 1 << KB_COPY_DONE,
    KB_TRAILER_CONFIRMED = KB_TRAILER_TRIAL | 1 << KB_IMAGE_OK,
    KB_TRAILER_TAKEN = 1 << KB_SWAP_INFO, /* no application writes a 1 there */
};

/* How far before the end of the slot the field's write units begin. */
static inline uint32_t kb_trailer_depth(const struct kb_layout *layout, enum kb_field field)
{
    uint32_t unit = kb_known_layout(layout)->trailer_unit;
    return (unit < KB_TRAILER_MAGIC_SIZE ? KB_TRAILER_MAGIC_SIZE : unit) + field * unit;
}

/* A field that a power cut has left weak is KB_GARBLED, or for the magic also KB_BLANK. */
enum kb_reading kb_trailer_read(const struct kb_layout *layout, const struct kb_area *slot,
                                enum kb_field field);

/* The field must be erased. */
kb_status kb_trailer_set(const struct kb_layout *layout, const struct kb_area *slot,
                         enum kb_field field);

/* The same for a set of fields. image_ok comes first, so that a torn confirmed trailer never looks
 * like a trial, and the magic last. */
kb_status kb_trailer_write(const struct kb_layout *layout, const struct kb_area *slot,
                           unsigned fields);

/* Whether the trailer can be erased without harm to the slot's first `used` bytes. */
bool kb_trailer_is_apart(const struct kb_layout *layout, const struct kb_area *slot, uint32_t used);

/* Erases the trailer and writes a set of fields, if it is apart. Otherwise it does nothing: such a
 * trailer is written together with the sector that it shares. */
kb_status kb_trailer_reset(const struct kb_layout *layout, const struct kb_area *slot,
                           uint32_t used, unsigned fields);

#endif
