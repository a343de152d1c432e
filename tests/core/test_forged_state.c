/* A board that waives `state-lock` lets the application write snapshots with a true checksum. */
#include "storage/state.h"
#include "support/boards.h"
#include "support/rig.h"

static kb_status store(struct sim_device *device, const void *argument)
{
    struct kb_state state;

    kb_state_load(&state, &device->config.layout);
    state.now = *(const struct kb_snapshot *)argument;
    state.now.sequence = 1000;
    return kb_state_save(&state);
}

static struct sim_device *forged(const char *strategy, struct kb_snapshot snapshot)
{
    struct sim_device *device = rig_open(test_board(strategy, ""));

    rig_program(device, 0, rig_image(1500, "-v 1 -s 1"));
    assert_int_equal(rig_run(device, store, &snapshot), KB_OK);
    return device;
}

/* The image's vectors would lead into the primary slot, whatever that holds. */
TEST(a_board_that_copies_starts_only_its_primary_slot)
{
    static const char *const copying[] = {"swap", "overwrite"};

    for (size_t i = 0; i < KB_COUNT(copying); i++) {
        struct sim_device *device =
            forged(copying[i], (struct kb_snapshot){.records = {{.slot = KB_SECONDARY}}});
        struct bytes image = rig_image(1500, "-v 2 -s 1");
        assert_int_equal(
            rig_run(device, sim_stage, &(struct sim_download){0, image.data, image.size}), KB_OK);
        assert_int_equal(rig_boot(device), 1);
        assert_int_equal(device->entry, TEST_PRIMARY + 32);
    }
}

TEST(there_is_no_third_slot)
{
    struct sim_device *device =
        forged("direct", (struct kb_snapshot){.records = {{.slot = 200, .slot_known = true}}});
    assert_int_equal(rig_boot(device), 1);
}

/* The model fails the boot at an access outside every area. */
TEST(a_swap_stays_inside_its_slots)
{
    static const struct kb_record records[] = {
        {.place = 200, .incoming_size = 1000},
        {.incoming_size = 1 << 20},
        {.outgoing_size = 1 << 20},
        {.place = 2, .incoming_size = UINT32_MAX, .outgoing_size = UINT32_MAX},
    };

    for (size_t i = 0; i < KB_COUNT(records); i++) {
        struct sim_device *device = forged(
            "swap",
            (struct kb_snapshot){.phase = KB_SWAP_FOR_GOOD, .changed = 1, .records = {records[i]}});
        rig_boot(device);
        assert_int_not_equal(device->power.operations, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_board_that_copies_starts_only_its_primary_slot),
        cmocka_unit_test(there_is_no_third_slot),
        cmocka_unit_test(a_swap_stays_inside_its_slots),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
