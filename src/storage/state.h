/* The bootloader's own memory: a snapshot that is replaced whole, and a count of finished steps.
 * docs/internals/updates.md gives the argument for why no power cut can corrupt it. */
#ifndef KB_STORAGE_STATE_H
#define KB_STORAGE_STATE_H

#include "keelboot/report.h"

#define KB_STATE_SEED UINT32_C(0x0173626b) /* of the check */
#define KB_STATE_MARK UINT32_C(0x5ac369a5)

enum { KB_STATE_FORMAT_1 = 0x0173, KB_STATE_FORMAT = 0x0273 }; /* "s" and the version */

enum { KB_IDENTITY_SIZE = 16 };

enum { KB_NO_FLOORS = 1 }; /* their sum in a state of zeros: not 0, or wiped memory would pass */

/* What is kept for each image. Where a board cannot lock the area, the application can forge it, so
 * `slot`, `place` and the sizes are brought into range wherever they choose an address. */
struct kb_image_state {
    uint8_t slot;       /* that runs */
    uint8_t slot_known; /* until it is, a strategy that runs either goes by the trailers */
    uint8_t place;      /* that the last swap took its image from */
    uint8_t reserved;
    union {
        uint32_t incoming_size;
        uint32_t spare_look; /* where nothing is copied; see update/direct.c */
    };
    uint32_t outgoing_size; /* 0 if there is no image to go back to */
    uint32_t counter;
    uint32_t newest_version; /* the highest kb_version_rank() ever confirmed */
    struct kb_report report;
    uint8_t previous[KB_IDENTITY_SIZE]; /* how the digest of the image to go back to begins */
    uint32_t fingerprint;               /* of the image that the last update brought */
};

/* The first five members are the same in every format. A set has a bit for each image. The rest
 * are words because those take the least code to reach. */
struct kb_state_head {
    uint32_t check; /* of the rest; in RAM, it matches only while the rest is safely stored */
    uint16_t size, format;
    uint32_t sequence;
    uint32_t step; /* the steps of a swap; 1 once a trial's trailers are written; see overwrite.c */

    uint32_t moving;       /* a swap is under way */
    uint32_t changed;      /* the set that moves, and that a revert would take back */
    uint32_t on_trial;     /* the set that awaits a confirmation */
    uint32_t trial_boots;  /* before the one that `step` tells of */
    uint32_t discarding;   /* the set whose spare slots are being erased */
    uint32_t were_absent;  /* the set of optional images that the last update brought anew */
    uint32_t key_standing; /* keelboot/keyring.h */
};

/* Stored as it stands, up to head.size: the core, which ends with the layout's last image, and then
 * the records that features have added. */
union kb_snapshot {
    struct {
        struct kb_state_head head;
        struct kb_image_state images[KB_IMAGES_MAX];
    };
    uint32_t words[KB_WRITE_MAX / sizeof(uint32_t)];
};

struct kb_state {
    const struct kb_layout *layout;
    uint32_t spare;    /* offset of the half that the next snapshot goes to */
    uint32_t mark;     /* offset of the next mark */
    uint32_t mark_end; /* end of the half that this boot has erased, or 0 */
    uint32_t floors;   /* their sum; see kb_state_is_intact() */
    union kb_snapshot now;
};

/* For a counter, a version or the keys' standing: what must hold for the device's life. */
static inline void kb_state_set_floor(struct kb_state *state, uint32_t *floor, uint32_t value)
{
    state->floors += value - *floor;
    *floor = value;
}

/* False if those have changed in any other way since the state was loaded, as by a write that a
 * glitch has sent astray, or if this is no state at all. It is then never stored. */
bool kb_state_is_intact(const struct kb_state *state);

static inline uint32_t kb_state_core_size(const struct kb_layout *layout)
{
    return (uint32_t)(sizeof(struct kb_state_head) +
                      kb_known_layout(layout)->image_count * sizeof(struct kb_image_state));
}

/* Gives an empty core if nothing is stored. Without a state area, the state lasts for one boot. */
void kb_state_load(struct kb_state *state, const struct kb_layout *layout);

/* Stores a snapshot, at the cost of erasing half the area. */
kb_status kb_state_save(struct kb_state *state);

/* The same, but only if something has changed. */
kb_status kb_state_commit(struct kb_state *state);

/* Stores step + 1. Nothing else may have changed since the last snapshot. */
kb_status kb_state_advance(struct kb_state *state);

#endif
