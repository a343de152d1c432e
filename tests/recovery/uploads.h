/* Devices that run a release, and whole visits that upload one or list them. */
#ifndef TESTS_RECOVERY_UPLOADS_H
#define TESTS_RECOVERY_UPLOADS_H

#include "recovery/visit.h"

enum { PAYLOAD = 1500, RADIO = 1 };

static const char *const strategies[] = {"swap", "direct", "dual-bank", "ram-load", "overwrite"};

enum { WITH_TRIALS = KB_COUNT(strategies) - 1 };

static inline struct bytes version(const struct sim_device *device, unsigned major)
{
    return rig_image(PAYLOAD, text_of("-v %u -s %u%s", major, major,
                                      device->config.strategy->traits.home == KB_IN_RAM
                                          ? text_of(" --load-addr %#x", TEST_WINDOW)
                                          : ""));
}

static inline struct sim_device *running_1(const char *strategy, const char *update)
{
    struct sim_device *device = visit_device(test_board(strategy, update));
    rig_program(device, 0, version(device, 1));
    assert_int_equal(rig_boot(device), 1);
    return device;
}

static inline void upload(struct sim_device *device, struct bytes image)
{
    queue_upload(0, image);
    visit_with_pin(device);
    assert_int_equal(reply_number(-1, "off"), image.size);
}

static inline const char *list(struct sim_device *device)
{
    queue_read(KB_SMP_IMAGE_STATE);
    visit_with_pin(device);
    return reply_list(0);
}

static inline void decay(struct sim_device *device, unsigned slot)
{
    *sim_bytes(&device->slots[0].slot[slot], 100) ^= 1;
    *sim_bytes(&device->slots[0].slot[slot], 1100) ^= 1; /* for an image at the second sector */
}

#endif
