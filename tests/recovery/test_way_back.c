/* Whatever recovery interrupts, and wherever the power fails in it, a device keeps an image. */
#include "recovery/uploads.h"
#include "support/flipped.h"

TEST(a_trial_is_reverted_before_its_way_back_is_overwritten)
{
    for (size_t s = 0; s < WITH_TRIALS; s++) {
        struct sim_device *device = running_1(strategies[s], "trial-boots = 5");

        rig_request(device, 0, version(device, 2));
        assert_int_equal(rig_boot(device), 2);
        queue_chunk(0, version(device, 3), 0, 600, NULL);
        visit_with_pin(device);
        assert_int_equal(reply_number(0, "off"), 600);
        assert_int_equal(rig_boot(device), 1);
        rig_expect_report(device, 0, KB_REVERTED, 2, KB_NOT_CONFIRMED);
        assert_int_equal(sim_counter(device, 0), 1);
    }
}

TEST(a_confirmation_that_came_first_holds)
{
    struct sim_device *device = running_1("swap", "");

    rig_request(device, 0, version(device, 2));
    assert_int_equal(rig_boot(device), 2);
    rig_confirm(device);
    assert_string_equal(list(device), "0:2.0.0 active confirmed;");
}

TEST(an_image_that_never_confirms_and_has_no_way_back_can_be_replaced)
{
    for (size_t s = 0; s < WITH_TRIALS; s++) {
        struct sim_device *device = visit_device(test_board(strategies[s], "trial-boots = 9"));

        rig_program(device, 0, flipped(version(device, 1), 200));
        upload(device, version(device, 5));
        assert_int_equal(rig_boot(device), 5);
        assert_non_null(strstr(list(device), ":5.0.0 active;"));

        /* A bad upload costs it nothing, and a good one need not be newer. */
        upload(device, flipped(version(device, 2), 200));
        assert_int_equal(rig_boot(device), 5);
        upload(device, version(device, 2));
        for (int boot = 0; boot < 12; boot++)
            assert_int_equal(rig_boot(device), 2);
        assert_int_equal(sim_counter(device, 0), 0);
        rig_confirm(device);
        assert_int_equal(rig_boot(device), 2);
        assert_int_equal(sim_counter(device, 0), 2);
    }
}

TEST(a_stand_in_is_put_in_place_before_its_slot_is_overwritten)
{
    for (size_t s = 0; s < KB_COUNT(strategies); s++) {
        struct sim_device *device = running_1(strategies[s], "");
        struct bytes image = version(device, 2);

        rig_run(device, sim_stage, &(struct sim_download){0, image.data, image.size});
        decay(device, KB_PRIMARY);
        queue_chunk(0, version(device, 3), 0, 600, NULL);
        visit_with_pin(device);
        assert_int_equal(reply_number(0, "off"), 600);
        assert_int_equal(rig_boot(device), 2);
    }
}

TEST(an_interrupted_update_is_settled_first)
{
    for (size_t s = 0; s < KB_COUNT(strategies); s++) {
        struct sim_device *device = running_1(strategies[s], "");
        struct bytes third = version(device, 3);

        rig_request(device, 0, version(device, 2));
        struct bytes before = bytes_copy(device->memory, device->memory_size);
        for (uint32_t cut = 1;; cut++) {
            memcpy(device->memory, before.data, before.size);
            device->power.cut_at = cut;
            device->power.tear = (enum tear)(cut % TEAR_KINDS);
            if (sim_run(device, sim_boot, NULL).end != SIM_CUT)
                break;
            queue_chunk(0, third, 0, 600, NULL);
            visit_with_pin(device);
            assert_int_equal(reply_number(0, "off"), 600);
            assert_int_equal(rig_boot(device), !device->config.strategy->traits.reverts ? 2 : 1);
        }
    }
}

/* A copy that was cut can verify once and not again, so it is never left to stand. */
TEST(a_requested_overwrite_is_carried_out_first)
{
    struct sim_device *device = running_1("overwrite", "");

    rig_request(device, 0, version(device, 2));
    assert_string_equal(list(device), "0:2.0.0 active confirmed;");
}

TEST(a_swap_that_waits_for_its_flash_takes_no_upload)
{
    struct sim_device *device = visit_device(rig_layout("swap-external"));
    const char *product = "--vid example.com --cid sensor";
    struct sim_flash *outside = sim_flash_of(&device->slots[0].slot[KB_SECONDARY]);

    rig_program(device, 0, rig_image(PAYLOAD, text_of("-v 1 %s", product)));
    rig_request(device, 0, rig_image(PAYLOAD, text_of("-v 2 %s", product)));
    device->power.cut_at = 8;
    assert_int_equal(sim_run(device, sim_boot, NULL).end, SIM_CUT);
    outside->dead = true;
    queue_upload(0, version(device, 3));
    visit_with_pin(device);
    assert_int_equal(reply_number(0, "rc"), KB_RC_WRONG_STATE);
    outside->dead = false;
    assert_int_equal(rig_boot(device), 2);
}

/* Whatever the cut, what booted before still does, or the upload; and another upload works. */
static void cut_everywhere(struct sim_device *device, int before, int on_trial, uint32_t stride)
{
    struct bytes memory = bytes_copy(device->memory, device->memory_size);
    struct bytes second = version(device, 2);
    struct bytes third = version(device, 3);
    uint32_t cuts = 0;

    for (bool cut = true; cut; cuts += stride) {
        memcpy(device->memory, memory.data, memory.size);
        device->power.cut_at = 1 + cuts / TEAR_KINDS;
        device->power.tear = (enum tear)(cuts % TEAR_KINDS);
        queue_upload(0, second);
        cut = visit_with_pin(device) == SIM_CUT;

        int booted = rig_boot(device);
        bool as_before = booted == on_trial || (before ? booted == before : booted < 0);
        if (booted != 2 && !(cut && as_before))
            fail_msg("mode %u, operation %u torn as %s: %d boots", device->config.layout.mode,
                     1 + cuts / TEAR_KINDS, tear_names[cuts % TEAR_KINDS], booted);
        if (device->config.strategy->traits.reverts && before)
            assert_true(sim_counter(device, 0) < 2);
        upload(device, third);
        assert_int_equal(rig_boot(device), 3);
    }
    assert_true(cuts > 10 * TEAR_KINDS);
}

TEST(power_may_fail_anywhere_in_an_upload)
{
    const char *const layouts[] = {"swap-unit-512", "swap-audited"};

    /* A stride of 1 tears each operation in every way, and one of 4 in one way or two. */
    for (size_t s = 0; s < KB_COUNT(strategies); s++)
        cut_everywhere(running_1(strategies[s], ""), 1, 0, s == 0 ? 1 : 4);
    cut_everywhere(visit_device(test_board("swap", "")), 0, 0, 4);
    cut_everywhere(visit_device(test_board("direct", "")), 0, 0, 4);
    for (size_t i = 0; i < KB_COUNT(layouts); i++) {
        struct sim_device *device = visit_device(rig_layout(layouts[i]));
        rig_program(device, 0, version(device, 1));
        cut_everywhere(device, 1, 0, 4);
    }

    /* And in the revert that comes first. */
    struct sim_device *device = running_1("swap", "trial-boots = 5");
    rig_request(device, 0, version(device, 4));
    assert_int_equal(rig_boot(device), 4);
    cut_everywhere(device, 1, 4, 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trial_is_reverted_before_its_way_back_is_overwritten),
        cmocka_unit_test(a_confirmation_that_came_first_holds),
        cmocka_unit_test(an_image_that_never_confirms_and_has_no_way_back_can_be_replaced),
        cmocka_unit_test(a_stand_in_is_put_in_place_before_its_slot_is_overwritten),
        cmocka_unit_test(an_interrupted_update_is_settled_first),
        cmocka_unit_test(a_requested_overwrite_is_carried_out_first),
        cmocka_unit_test(a_swap_that_waits_for_its_flash_takes_no_upload),
        cmocka_unit_test(power_may_fail_anywhere_in_an_upload),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
