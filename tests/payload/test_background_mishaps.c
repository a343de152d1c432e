/* The application's checks of parts, where what they need is missing. */
#include "keelboot/app_parts.h"
#include "payload/payload.h"
#include "storage/shared.h"

static struct kb_background background;

static kb_status begin(unsigned index)
{
    return kb_background_begin(&background, &device->config.layout, index, check.hash);
}

static kb_status finish(void)
{
    kb_status status = KB_OK;
    for (bool done = false; !done && status == KB_OK;)
        status = kb_background_step(&background, 256, &done);
    return status;
}

static void run(const char *options)
{
    open_device("swap", "check = parts\n");
    rig_program(device, 0, rig_image(1000, options));
    assert_int_equal(boot(), 1);
}

static bool is_doubted(void)
{
    uint32_t part;
    return kb_shared_get(&device->config.layout, KB_SHARED_DOUBT, &part, sizeof part);
}

TEST(a_check_that_cannot_begin_never_ends_well)
{
    run("-v 1 --manifest");
    assert_int_equal(begin(1), KB_NO_SUCH_IMAGE);
    assert_int_equal(begin(0), KB_NO_PARTS);
    running_bytes()[0] ^= 1;
    assert_int_equal(begin(0), KB_NO_IMAGE);
    assert_int_equal(finish(), KB_NO_IMAGE);
}

TEST(a_finished_check_stays_finished)
{
    run("-v 1 --parts 2");
    assert_int_equal(begin(0), KB_OK);
    assert_int_equal(finish(), KB_OK);
    hashed = 0;
    assert_int_equal(finish(), KB_OK);
    assert_int_equal(hashed, 0);
}

TEST(a_flash_that_fails_raises_doubt_even_in_an_overwritten_shared_area)
{
    run("-v 1 --parts 2");
    assert_int_equal(begin(0), KB_OK);
    memset(device->config.layout.shared, 0x55, device->config.layout.shared_size);
    device->flashes->dead = true;
    assert_int_equal(finish(), KB_FLASH_DEAD);
    assert_true(is_doubted());
}

TEST(damage_is_reported_where_no_doubt_can_be_left)
{
    for (int has_area = 0; has_area < 2; has_area++) {
        run("-v 1 --parts 2");
        device->config.layout.shared_size = 8;
        if (!has_area)
            device->config.layout.shared = NULL;
        running_bytes()[100] ^= 1;
        assert_int_equal(begin(0), KB_OK);
        assert_int_equal(finish(), KB_PART_DIGEST);
        assert_false(is_doubted());
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_check_that_cannot_begin_never_ends_well),
        cmocka_unit_test(a_finished_check_stays_finished),
        cmocka_unit_test(a_flash_that_fails_raises_doubt_even_in_an_overwritten_shared_area),
        cmocka_unit_test(damage_is_reported_where_no_doubt_can_be_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
