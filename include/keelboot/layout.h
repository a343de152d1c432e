/* Where things lie on a device. The bootloader and the application share this description, which
 * `keelboot configure` makes from board.ini. */
#ifndef KEELBOOT_LAYOUT_H
#define KEELBOOT_LAYOUT_H

#include "keelboot/port.h"

enum { KB_IMAGES_MAX = 4 };
enum { KB_PRIMARY, KB_SECONDARY };

/* A range of one flash device. Size 0 means that the board has no such area. */
struct kb_area {
    const struct kb_flash *flash;
    uint32_t address, size;
};

/* The numbers are those that MCUboot publishes to applications. */
enum kb_mode {
    KB_MODE_OVERWRITE = 2,
    KB_MODE_SWAP = 3,   /* our library stages at the slot's start */
    KB_MODE_DIRECT = 5, /* dual bank too */
    KB_MODE_RAM_LOAD = 6,
    KB_MODE_SWAP_OFFSET = 9, /* our library stages at the slot's second sector */
};

enum { KB_PLACES = 4 };

/* The areas of one image. */
struct kb_slots {
    struct kb_area slot[2];

    /* Derived: the largest signed image, in bytes. */
    uint32_t limit;

    /* Derived: offsets at which an image can lie in the secondary slot. Applications stage at
     * place 0 or 1; a swap that takes an image from place i leaves the other at place i ^ 2. */
    uint32_t places[KB_PLACES];

    /* Derived, where equal sectors are skipped: the size of the pieces that are compared. */
    uint32_t grain;

    struct kb_area window; /* where the image runs: RAM to load it into, or the bank on show */
    struct kb_area otp;    /* for kb_otp_counter */
};

struct kb_layout {
    const struct kb_slots *images; /* image 0 is the one that is started */
    uint8_t image_count;
    uint8_t mode;              /* enum kb_mode */
    uint16_t trailer_unit;     /* imgtool's --max-align: at least 8, and either slot's write size */
    struct kb_area state;      /* the bootloader's own: two halves of whole sectors */
    uint8_t trailer_magic[16]; /* derived from trailer_unit */
    uint8_t *shared;           /* RAM for MCUboot's shared data, aligned to 4; or NULL */
    uint32_t shared_size;
    uint32_t snapshot_size; /* derived: how much of the state is stored */
};

/* Returns its argument. A bootloader that has only one layout can define this to return that one,
 * as with kb_config_of(), so that its sizes become constants in the code. */
__attribute__((const)) const struct kb_layout *kb_known_layout(const struct kb_layout *layout);

#endif
