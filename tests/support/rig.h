/* A simulated device made from the text of a board file, and images signed by the real tool. */
#ifndef TESTS_RIG_H
#define TESTS_RIG_H

#include "board/board.h"
#include "sim/device.h"
#include "support/test.h"

/* Blank, and trusting the rig's key with each of its hashes. Closes the one opened before. */
struct sim_device *rig_open(const char *board_text);

/* The text of tests/layouts/NAME.ini. */
const char *rig_layout(const char *name);

/* `keelboot sign` with the rig's Ed25519 key, a header of 32 bytes, and these further options. */
struct bytes rig_sign(struct bytes payload, const char *options);

/* The same on `size` bytes that depend on the options. */
struct bytes rig_image(size_t size, const char *options);

/* Runs an action with no cut. It must keep the rules of the flash. */
kb_status rig_run(struct sim_device *device, sim_action *action, const void *argument);

void rig_program(struct sim_device *device, unsigned index, struct bytes image);
void rig_request(struct sim_device *device, unsigned index, struct bytes image);
void rig_confirm(struct sim_device *device);

/* The major version of the first image, or minus the status if nothing boots. */
int rig_boot(struct sim_device *device);

void rig_expect_report(struct sim_device *device, unsigned index, enum kb_outcome outcome,
                       unsigned major, kb_status reason);

#endif
