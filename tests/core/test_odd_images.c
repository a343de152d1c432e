/* Images that are signed, or nearly, and that no usual pipeline makes. */
#include "images/view.h"
#include "storage/shared.h"
#include "support/boards.h"
#include "support/rig.h"

static int boot_with(struct sim_device *device, struct bytes image)
{
    rig_program(device, 0, image);
    return rig_boot(device);
}

static int boot_on(const char *strategy, const char *update, struct bytes image)
{
    return boot_with(rig_open(test_board(strategy, update)), image);
}

/* The signature is the last TLV. */
static struct bytes with_signature_cut(struct bytes image)
{
    uint8_t *copy = memcpy(allocate(image.size), image.data, image.size);
    struct kb_image view;

    assert_int_equal(view_open(&view, image), KB_OK);
    copy[view.signed_end + 2]--;
    copy[image.size - 64 - 2]--;
    return (struct bytes){copy, image.size - 1};
}

TEST(a_signature_of_another_form_is_refused_as_malformed)
{
    struct sim_device *device = rig_open(test_board("swap", ""));
    struct kb_key expects_der = device->config.trust.keys[0], pure = device->config.trust.keys[2];

    sim_trust(device, (struct kb_trust){.keys = &pure, .key_count = 1});
    assert_int_equal(boot_with(device, with_signature_cut(rig_image(100, "-v 1 --pure"))),
                     -KB_SIGNATURE_FORM);

    expects_der.form = kb_form_ecdsa;
    sim_trust(device, (struct kb_trust){.keys = &expects_der, .key_count = 1});
    assert_int_equal(boot_with(device, rig_image(100, "-v 1")), -KB_SIGNATURE_FORM);
}

TEST(a_signature_longer_than_the_buffer_is_refused)
{
    struct sim_device *device = rig_open(test_board("swap", ""));

    device->flashes->mapped = false;
    device->config.trust.buffer_size = 63;
    assert_int_equal(boot_with(device, rig_image(100, "-v 1")), -KB_TLV_SIZE);
}

TEST(the_reset_vector_must_be_there_and_be_for_thumb)
{
    uint8_t vectors[64] = {0};

    kb_store_le32(vectors + 4, TEST_PRIMARY + 32 + 9);
    assert_int_equal(
        boot_on("swap", "rules = vectors", rig_sign((struct bytes){vectors, 64}, "-v 1")), 1);
    assert_int_equal(
        boot_on("swap", "rules = vectors", rig_sign((struct bytes){vectors, 7}, "-v 1")),
        -KB_ADDRESS);
    vectors[4] &= 0xfe;
    assert_int_equal(
        boot_on("swap", "rules = vectors", rig_sign((struct bytes){vectors, 64}, "-v 1")),
        -KB_ADDRESS);
}

TEST(an_image_larger_than_its_window_is_not_loaded)
{
    struct sim_device *device = rig_open(test_board("ram-load", ""));

    device->slots[0].window.size = 1024;
    assert_int_equal(boot_with(device, rig_image(1000, text_of("-v 1 -L %d", TEST_WINDOW))),
                     -KB_LOAD_ADDRESS);
}

TEST(of_two_slots_that_a_probe_has_confirmed_the_newer_runs)
{
    struct sim_device *device = rig_open(test_board("direct", ""));
    struct bytes newer = rig_image(100, "-v 2 -S 0x2000 -M 8 --confirm");

    memcpy(sim_bytes(&device->slots[0].slot[KB_SECONDARY], 0), newer.data, newer.size);
    assert_int_equal(boot_with(device, rig_image(100, "-v 1 -S 0x2000 -M 8 --confirm")), 2);
}

TEST(what_does_not_fit_the_shared_area_is_left_out)
{
    struct sim_device *device = rig_open(test_board("swap", ""));
    const struct kb_layout *layout = &device->config.layout;
    uint8_t mode;
    uint32_t limit;

    device->config.layout.shared_size = 16;
    assert_int_equal(boot_with(device, rig_image(100, "-v 1 --boot-record app")), 1);
    assert_true(kb_shared_get(layout, KB_SHARED_MODE, &mode, sizeof mode));
    assert_false(kb_shared_get(layout, KB_SHARED_LIMIT, &limit, sizeof limit));
    assert_int_equal(layout->shared[16], 0);

    layout->shared[2] = 17; /* its own idea of its size */
    assert_false(kb_shared_get(layout, KB_SHARED_MODE, &mode, sizeof mode));
}

TEST(a_board_without_a_state_area_reports_through_the_shared_one)
{
    struct sim_device *device = rig_open(test_board("overwrite", ""));
    struct kb_report report;

    device->config.layout.state.size = 0;
    assert_int_equal(kb_read_report(&device->config.layout, 0, &report), KB_NO_BOOT_DATA);
    assert_int_equal(kb_request_recovery(&device->config.layout), KB_NO_BOOT_DATA);
    assert_int_equal(boot_with(device, rig_image(100, "-v 2")), 2);
    rig_request(device, 0, rig_image(100, "-v 3"));
    assert_int_equal(rig_boot(device), 3);
    rig_expect_report(device, 0, KB_INSTALLED, 3, KB_OK);
}

TEST(one_image_of_two_is_updated_and_reverted_alone)
{
    static const char *const reverting[] = {"swap", "direct"};

    for (size_t i = 0; i < KB_COUNT(reverting); i++) {
        struct sim_device *device =
            rig_open(text_of("%s" SECOND_IMAGE, test_board(reverting[i], "")));
        rig_program(device, 1, rig_image(200, "-v 5"));
        assert_int_equal(boot_with(device, rig_image(100, "-v 1")), 1);
        rig_request(device, 1, rig_image(200, "-v 6"));
        for (unsigned radio = 6; radio >= 5; radio--) {
            assert_int_equal(rig_boot(device), 1);
            assert_int_equal(device->images[1].header.version.major, radio);
        }
        rig_expect_report(device, 0, KB_NO_UPDATE, 0, KB_OK);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_signature_of_another_form_is_refused_as_malformed),
        cmocka_unit_test(a_signature_longer_than_the_buffer_is_refused),
        cmocka_unit_test(the_reset_vector_must_be_there_and_be_for_thumb),
        cmocka_unit_test(an_image_larger_than_its_window_is_not_loaded),
        cmocka_unit_test(of_two_slots_that_a_probe_has_confirmed_the_newer_runs),
        cmocka_unit_test(what_does_not_fit_the_shared_area_is_left_out),
        cmocka_unit_test(a_board_without_a_state_area_reports_through_the_shared_one),
        cmocka_unit_test(one_image_of_two_is_updated_and_reverted_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
