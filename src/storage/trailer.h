/* The end of a slot, as MCUboot's applications read and write it. It has sectors of its own. */
#ifndef KB_STORAGE_TRAILER_H
#define KB_STORAGE_TRAILER_H

#include "keelboot/layout.h"

enum { KB_TRAILER_MAGIC_SIZE = 16 };

/* In the order in which they stand, back from the end. */
enum kb_field { KB_MAGIC, KB_IMAGE_OK, KB_COPY_DONE, KB_SWAP_INFO };

enum kb_reading { KB_BLANK, KB_SET, KB_GARBLED, KB_SILENT /* the flash is dead */ };

/* How far before the end of the slot the field's write units begin. */
static inline uint32_t kb_trailer_depth(const struct kb_layout *layout, enum kb_field field)
{
    uint32_t unit = kb_known_layout(layout)->trailer_unit;
    return (unit < KB_TRAILER_MAGIC_SIZE ? KB_TRAILER_MAGIC_SIZE : unit) + field * unit;
}

enum kb_reading kb_trailer_read(const struct kb_layout *layout, const struct kb_area *slot,
                                enum kb_field field);

/* The field must be erased. */
kb_status kb_trailer_set(const struct kb_layout *layout, const struct kb_area *slot,
                         enum kb_field field);

/* Erases the trailer, and sets the fields that have their bit in `fields`; the magic comes last. */
kb_status kb_trailer_reset(const struct kb_layout *layout, const struct kb_area *slot,
                           unsigned fields);

enum {
    KB_TRAILER_ERASED = 0,
    KB_TRAILER_REQUEST = 1 << KB_MAGIC,
    KB_TRAILER_REQUEST_PERMANENT = KB_TRAILER_REQUEST | 1 << KB_IMAGE_OK,
    KB_TRAILER_TRIAL = 1 << KB_MAGIC | 1 << KB_COPY_DONE,
    KB_TRAILER_CONFIRMED = KB_TRAILER_TRIAL | 1 << KB_IMAGE_OK,
};

#endif
