/* The bootloader's own memory: a snapshot that is replaced whole, and a count of finished steps.
 * docs/updates.md gives the bytes and the argument for why no power cut can corrupt it. */
#ifndef KB_STORAGE_STATE_H
#define KB_STORAGE_STATE_H

#include "keelboot/report.h"

#define KB_STATE_FORMAT UINT32_C(0x0173626b) /* "kbs", version 1 */
#define KB_STATE_MARK   UINT32_C(0x5ac369a5)

enum { KB_IDENTITY_SIZE = 16, KB_CHECKED_SIZE = 12, KB_PIECES_MAX = 256 };

enum { KB_REREADINGS_MAX = 4 }; /* a torn snapshot may never read the same twice */

enum kb_phase {
    KB_IDLE,
    KB_TRIAL,          /* `step` is odd once the trailers are ready for a confirmation */
    KB_SWAP_FOR_TRIAL, /* `step` sectors have been moved */
    KB_SWAP_FOR_GOOD,  /* the same, for a permanent update or a revert */
};

/* What is kept for each image. Where a board cannot lock the area, the application can forge it, so
 * `slot`, `place` and the sizes are brought into range wherever they choose an address. */
struct kb_record {
    uint8_t slot;       /* that runs */
    uint8_t slot_known; /* until it is, a direct strategy goes by the trailers */
    uint8_t place;      /* of the image that a swap brings in */
    uint8_t reserved;
    uint32_t incoming_size;
    uint32_t outgoing_size; /* 0 if there is no image to go back to */
    uint32_t counter;
    uint32_t newest_version; /* the highest kb_version_rank() ever confirmed */
    struct kb_report report;
    uint8_t previous[KB_IDENTITY_SIZE]; /* how the digest of the image to go back to begins */
    uint8_t checked[KB_CHECKED_SIZE];   /* names the image that may be sampled; or zeros */
    uint8_t equal[KB_PIECES_MAX / 8];   /* a bit for each piece that a swap leaves alone */
};

/* Stored as it stands, up to the last record that the layout uses and any annex. */
struct kb_snapshot {
    uint32_t check; /* of the rest; in RAM, it matches only while the rest is safely stored */
    uint32_t format;
    uint32_t sequence;
    uint32_t step;
    uint8_t phase;         /* enum kb_phase */
    uint8_t changed;       /* a bit for each image that the phase is about */
    uint16_t key_standing; /* keelboot/keyring.h */
    struct kb_record records[KB_IMAGES_MAX];
};

struct kb_state {
    const struct kb_layout *layout;
    uint32_t spare;    /* offset of the half that the next snapshot goes to */
    uint32_t mark;     /* offset of the next mark */
    uint32_t mark_end; /* end of the half that this boot has erased, or 0 */
    struct kb_snapshot now;
};

static inline uint32_t kb_snapshot_size(const struct kb_layout *layout)
{
    return layout->snapshot_size;
}

/* The room of the records that the layout does not use. A swap that decrypts stores keys there. */
static inline void *kb_snapshot_annex(struct kb_snapshot *snapshot, const struct kb_layout *layout)
{
    return snapshot->records + layout->image_count;
}

static inline unsigned kb_images_on_trial(const struct kb_snapshot *snapshot)
{
    return snapshot->phase == KB_TRIAL ? snapshot->changed : 0;
}

/* Gives all zeros if nothing is stored. Without a state area, the state lasts for one boot. */
void kb_state_load(struct kb_state *state, const struct kb_layout *layout);

/* The same for a state that decides on trust or may be stored again. One spoilt reading gives an
 * older snapshot or none, and so lower floors: it is loaded until two readings agree. */
static inline __attribute__((always_inline)) void
kb_state_load_twice(struct kb_state *state, const struct kb_layout *layout)
{
    uint32_t earlier;
    unsigned left = KB_REREADINGS_MAX;

    kb_state_load(state, layout);
    do {
        earlier = state->now.check;
        kb_state_load(state, layout);
    } while (state->now.check != earlier && --left);
}

/* Stores a snapshot, at the cost of erasing half the area. */
kb_status kb_state_save(struct kb_state *state);

/* The same, but only if something has changed. */
kb_status kb_state_commit(struct kb_state *state);

/* Stores step + 1. Nothing else may have changed since the last snapshot. */
kb_status kb_state_advance(struct kb_state *state);

#endif
