/* MCUboot's shared data: RAM that the bootloader fills for the application at each boot. */
#ifndef KB_STORAGE_SHARED_H
#define KB_STORAGE_SHARED_H

#include "keelboot/report.h"

enum kb_shared_type {
    KB_SHARED_BOOT_RECORD = 0x103f, /* + 64 for each image */
    KB_SHARED_MODE = 0x2000,
    KB_SHARED_SIGNATURE = 0x2001,
    KB_SHARED_RECOVERY = 0x2002,
    KB_SHARED_SLOT = 0x2003,
    KB_SHARED_VERSION = 0x2004,
    KB_SHARED_LIMIT = 0x2005,   /* + image */
    KB_SHARED_COUNTER = 0x2010, /* + image */
    KB_SHARED_NOTE = 0xb100,    /* + image: ours, version 1; a struct kb_note */
    KB_SHARED_DOUBT = 0xb110,   /* + image: from the application; the index of a part that failed */
};

/* Values of KB_SHARED_RECOVERY. The last is ours, and is written by the application. */
enum { KB_RECOVERY_NONE = 0, KB_RECOVERY_SERIAL = 1, KB_RECOVERY_REQUESTED = 0xb1 };

struct kb_note {
    struct kb_report report;
    uint16_t slot; /* that runs */
    uint16_t on_trial;
};

/* What every entry but the boot records takes, with the area's own prefix. */
#define KB_SHARED_MINIMUM(images) (36 + (images) * (20 + sizeof(struct kb_note)))

void kb_shared_clear(const struct kb_layout *layout);

/* Appends an entry and returns where its value goes, or NULL if it does not fit. */
uint8_t *kb_shared_add(const struct kb_layout *layout, unsigned type, uint32_t size);

/* Where the value of an entry lies, or NULL if there is none of this type and size. */
uint8_t *kb_shared_find(const struct kb_layout *layout, unsigned type, uint32_t size);

/* Copies that value out. */
bool kb_shared_get(const struct kb_layout *layout, unsigned type, void *value, uint32_t size);

#endif
