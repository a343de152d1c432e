/* Simulated devices of many kinds, the images that were signed for each, and the one rule that
 * every boot must keep: what starts is one of those images, and not one that the device has
 * outgrown. */
#ifndef TESTS_FUZZ_DEVICES_H
#define TESTS_FUZZ_DEVICES_H

#include "board/board.h"
#include "fuzz/workshop.h"
#include "sim/device.h"
#include "storage/area.h"

enum { DEVICE_KINDS = 13, DEVICE_AUDITED = 1, DEVICE_IMAGES_MAX = 2 };

/* Each version has that security counter. */
enum sample_name { VERSION_1, VERSION_2, VERSION_3, ILL_SIGNED, SAMPLES };

struct sample {
    struct bytes plain, staged; /* these differ on a board that decrypts */
};

struct device {
    const struct board *board;
    struct sim_device *sim;
    struct sample samples[DEVICE_IMAGES_MAX][SAMPLES];
    struct bytes blank; /* its memory */

    bool gullible;                            /* every signature holds, so anything may start */
    bool state_forged;                        /* the counter and the keys' standing mean nothing */
    uint32_t started_with[DEVICE_IMAGES_MAX]; /* the counters, when an image last started */
};

const char *device_board_text(unsigned kind);
void device_make(struct device *device, unsigned kind, bool gullible);

/* Makes it blank, and its noise the same as before. */
void device_renew(struct device *device);

/* Changes flash behind the device's back. What lies past the area's end is left out. */
void device_poke(const struct kb_area *area, uint32_t offset, struct bytes bytes);

/* Runs an action, which must keep the rules of the flash. True if it returned KB_OK. */
bool device_run(struct device *device, sim_action *action, const void *argument);

/* Runs an action that calls sim_boot(). True if that started an image. */
bool device_boot_by(struct device *device, sim_action *boot, const void *argument);

static inline bool device_boot(struct device *device)
{
    return device_boot_by(device, sim_boot, NULL);
}

#endif
