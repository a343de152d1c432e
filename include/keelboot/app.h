/* What an application links in order to update itself. It holds no cryptography: the bootloader
 * verifies what is staged. An application written for MCUboot needs none of this.
 *
 * With the direct, dual-bank and RAM-load strategies, these read the running slot from the shared
 * area, which the application must leave as the bootloader wrote it. */
#ifndef KEELBOOT_APP_H
#define KEELBOOT_APP_H

#include "keelboot/report.h"

KB_BEGIN_C

struct kb_staging;

/* An optional step that a download passes through. */
struct kb_stage_filter {
    kb_status (*take)(struct kb_staging *staging, const uint8_t *bytes, size_t size);
    kb_status (*end)(struct kb_staging *staging);
};

/* A download in progress. Its members are private. */
struct kb_staging {
    struct kb_area area;
    uint32_t size, erased;
    kb_status status;
    KB_ALIGNED(4) uint8_t pending[KB_WRITE_MAX];

    /* The application's alone. */
    const struct kb_layout *layout;
    const struct kb_area *slot;
    struct kb_stage_filter *journal, *patcher;
    uint32_t received;
    uint32_t image_size; /* as a patch announces it */
    uint8_t index;
    bool is_open, is_patch;
};

/* Starts a download into the secondary slot of image `index`, and withdraws any request for that
 * slot. Refused while the secondary slots hold the way back from a trial. */
KB_MUST_USE kb_status kb_stage_begin(struct kb_staging *staging, const struct kb_layout *layout,
                                     unsigned index);

/* Likewise, but the slot is left as it is until there is something to write to it. */
KB_MUST_USE kb_status kb_stage_prepare(struct kb_staging *staging, const struct kb_layout *layout,
                                       unsigned index);

/* The memory of a download that can be resumed. Its members are private. */
struct kb_journal {
    struct kb_stage_filter filter;
    uint32_t name, held;
    uint32_t sector, next, end; /* offsets in the slot; `sector` is its size before the first */
    bool is_given_up;
    uint32_t entry[KB_WRITE_MAX / 4];
};

/* Takes up the download of this name where a reset has left it, or else starts it, so that it can
 * be taken up. kb_stage_write() then wants the bytes from `offset` on. `name` is any number that
 * differs from file to file. Call this after kb_stage_prepare() and any kb_stage_take_patches(). */
KB_MUST_USE kb_status kb_stage_resume(struct kb_staging *staging, struct kb_journal *journal,
                                      uint32_t name, uint32_t *offset);

/* Appends any number of bytes, erasing as it goes. After a failure, every later call fails. */
KB_MUST_USE kb_status kb_stage_write(struct kb_staging *staging, const void *bytes, size_t size);

/* Writes the last bytes, and checks that a whole, well-formed image has arrived. */
KB_MUST_USE kb_status kb_stage_finish(struct kb_staging *staging);

enum kb_request { KB_REQUEST_TRIAL, KB_REQUEST_PERMANENT };

/* Asks the next boot to install what is staged. Request all images of an update before the reset.
 */
KB_MUST_USE kb_status kb_request(const struct kb_layout *layout, unsigned index,
                                 enum kb_request request);

/* Keeps every image that is on trial. Does nothing if none is. */
KB_MUST_USE kb_status kb_confirm(const struct kb_layout *layout);

/* Whether some image is on trial and has not been confirmed. */
KB_MUST_USE kb_status kb_on_trial(const struct kb_layout *layout, bool *on_trial);

/* Asks for serial recovery at the next reset, which must keep the shared area. That ends a trial.
 * It has no effect if the board file leaves `request` out of `enter`. */
KB_MUST_USE kb_status kb_request_recovery(const struct kb_layout *layout);

/* From the state area, where it outlasts power cycles. A board without one has it in the shared
 * area, for the boot in which it happened. */
KB_MUST_USE kb_status kb_read_report(const struct kb_layout *layout, unsigned index,
                                     struct kb_report *report);

/* The same for the last bootloader that was staged, on a board with two stages. */
void kb_read_bootloader_report(const struct kb_layout *layout, struct kb_report *report);

/* Bit i is set if the board's key i, in the order of board.ini, has been retired; bit 15, if the
 * policy has been upgraded. */
uint32_t kb_read_key_standing(const struct kb_layout *layout);

KB_END_C

#endif
