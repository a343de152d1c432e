/* Whether one key of a board really boots an image. */
#ifndef TOOL_SIMULATION_KEY_TRIAL_H
#define TOOL_SIMULATION_KEY_TRIAL_H

#include "board/trust.h"
#include "cli/command.h"
#include "firmware/firmware.h"
#include "sim/device.h"

struct key_trial {
    const struct board *board;
    const struct board_trust *trust;
    const struct arguments *arguments;   /* for --board, --sign-command and --passphrase-file */
    const char *signers[BOARD_KEYS_MAX]; /* by id: as for `sign --key`, or NULL */
    const struct firmware *images;       /* that were signed elsewhere */
    size_t image_count;

    struct sim_device *device;
    struct bytes blank; /* its memory */
};

/* NULL if, under each policy in which the key counts, an image boots with that key's signature
 * required. Otherwise the reason. */
const char *key_trial_run(const struct key_trial *trial, unsigned id);

#endif
