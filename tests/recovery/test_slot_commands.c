/* Erase, slot info and image state, as clients use them. */
#include "recovery/uploads.h"
#include "storage/trailer.h"

static void queue_erase(uint32_t slot)
{
    struct kb_cbor_writer *body = body_begin();

    if (slot != ABSENT)
        kb_cbor_put_number(body, "slot", slot);
    queue_body(KB_SMP_ERASE, KB_SMP_WRITE, body);
}

static void queue_confirm(void)
{
    struct kb_cbor_writer *body = body_begin();

    kb_cbor_put_flag(body, "confirm", true);
    queue_body(KB_SMP_IMAGE_STATE, KB_SMP_WRITE, body);
}

TEST(erase_withdraws_an_upload_and_spares_what_runs)
{
    struct sim_device *device = running_1("swap", "");
    const struct kb_area *secondary = &device->slots[0].slot[KB_SECONDARY];

    queue_upload(0, version(device, 2));
    queue_erase(KB_PRIMARY);
    queue_erase(2);
    queue_read(KB_SMP_ERASE);
    queue_read(KB_SMP_IMAGE_STATE);
    queue_erase(KB_SECONDARY);
    visit_with_pin(device);
    assert_int_equal(reply_number(-5, "rc"), KB_RC_WRONG_STATE);
    assert_int_equal(reply_number(-4, "rc"), KB_RC_INVALID);
    assert_int_equal(reply_number(-3, "rc"), KB_RC_UNSUPPORTED);
    assert_string_equal(reply_list(-2), "0:1.0.0 active confirmed;1:2.0.0 pending;");
    assert_int_equal(reply_number(-1, "rc"), ABSENT);
    for (uint32_t at = 0; at < secondary->size; at++)
        assert_int_equal(*sim_bytes(secondary, at), 0xff);
    assert_int_equal(rig_boot(device), 1);
}

TEST(erase_takes_the_slot_that_does_not_run)
{
    struct sim_device *device = running_1("direct", "");

    rig_request(device, 0, version(device, 2));
    assert_int_equal(rig_boot(device), 2);
    rig_confirm(device);
    queue_erase(KB_SECONDARY);
    queue_erase(ABSENT);
    visit_with_pin(device);
    assert_int_equal(reply_number(0, "rc"), KB_RC_WRONG_STATE);
    assert_int_equal(*sim_bytes(&device->slots[0].slot[KB_PRIMARY], 0), 0xff);
    assert_int_equal(rig_boot(device), 2);
}

TEST(an_upload_does_not_go_on_after_an_erase)
{
    struct sim_device *device = running_1("swap", "");
    struct bytes image = version(device, 2);

    queue_chunk(0, image, 0, 600, "name");
    queue_erase(ABSENT);
    queue_chunk(0, image, 600, 600, NULL);
    visit_with_pin(device);
    assert_int_equal(reply_number(-1, "off"), 0);
}

static struct kb_cbor_reader reader_of(struct kb_cbor_item array, uint32_t count)
{
    assert_int_equal(array.type, KB_CBOR_ARRAY);
    assert_int_equal(array.number, count);
    return (struct kb_cbor_reader){array.content, array.content + VISIT_FRAME};
}

TEST(slot_info_tells_sizes_and_where_uploads_go)
{
    struct sim_device *device = visit_device(text_of("%s" SECOND_IMAGE, test_board("swap", "")));

    queue_read(KB_SMP_SLOT_INFO);
    visit_with_pin(device);
    struct kb_cbor_reader images = reader_of(reply_value(0, "images"), 2);
    for (unsigned index = 0; index < 2; index++) {
        struct kb_cbor_item image[3] = {0};
        assert_true(kb_cbor_read_map(&images, "image max_image_size slots ", image));
        assert_int_equal(image[0].number, index);
        assert_int_equal(image[1].number, device->slots[index].limit);

        struct kb_cbor_reader slots = reader_of(image[2], 2);
        for (unsigned number = KB_PRIMARY; number <= KB_SECONDARY; number++) {
            struct kb_cbor_item slot[3] = {[2].number = ABSENT};
            assert_true(kb_cbor_read_map(&slots, "slot size upload_image_id ", slot));
            assert_int_equal(slot[0].number, number);
            assert_int_equal(slot[1].number, 8 << 10);
            assert_int_equal(slot[2].number, number == KB_SECONDARY ? index : ABSENT);
        }
    }
}

TEST(to_confirm_what_is_confirmed_is_no_error)
{
    struct sim_device *device = running_1("swap", "");

    queue_confirm();
    visit_with_pin(device);
    assert_string_equal(reply_list(0), "0:1.0.0 active confirmed;");
}

/* An application for MCUboot takes no update while its trailer says that it is on trial. */
TEST(a_blank_devices_first_image_is_not_on_trial)
{
    struct sim_device *device = visit_device(test_board("swap", ""));

    queue_upload(0, version(device, 1));
    queue_confirm();
    visit_with_pin(device);
    assert_string_equal(reply_list(-1), "1:1.0.0 pending permanent;");
    assert_int_equal(rig_boot(device), 1);
    assert_int_equal(
        kb_trailer_read(&device->config.layout, &device->slots[0].slot[KB_PRIMARY], KB_IMAGE_OK),
        KB_SET);
    rig_request(device, 0, version(device, 2));
    assert_int_equal(rig_boot(device), 2);
    assert_int_equal(rig_boot(device), 1);
}

TEST(a_chunk_that_is_too_large_gets_an_error_and_a_smaller_one_is_taken)
{
    struct sim_device *device = running_1("swap", "");
    struct bytes image = version(device, 2);

    queue_chunk(0, image, 0, 1500, NULL);
    queue_chunk(0, image, 0, 500, NULL);
    visit_with_pin(device);
    assert_int_equal(reply_number(0, "rc"), KB_RC_TOO_LARGE);
    assert_int_equal(reply_number(1, "off"), 500);
}

static uint32_t wait_for_queue(uint8_t *frame, uint32_t capacity)
{
    return kb_frame_receive(frame, capacity, visit_receive);
}

TEST(a_request_during_the_wait_is_answered_in_recovery)
{
    struct sim_device *device = running_1("swap", "");

    visit.recovery.wait = wait_for_queue;
    queue_read(KB_SMP_PARAMETERS);
    visit_with_pin(device); /* which needs no wait */
    assert_int_equal(visit.reply_count, 1);

    buffer_printf(&visit.input, "noise\n");
    assert_int_equal(rig_boot(device), 1);
    queue_read(KB_SMP_IMAGE_STATE);
    queue_read(KB_SMP_PARAMETERS);
    assert_int_equal(rig_boot(device), -KB_RECOVERY_OVER);
    assert_int_equal(visit.reply_count, 3);
    assert_string_equal(reply_list(1), "0:1.0.0 active confirmed;");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(erase_withdraws_an_upload_and_spares_what_runs),
        cmocka_unit_test(erase_takes_the_slot_that_does_not_run),
        cmocka_unit_test(an_upload_does_not_go_on_after_an_erase),
        cmocka_unit_test(slot_info_tells_sizes_and_where_uploads_go),
        cmocka_unit_test(to_confirm_what_is_confirmed_is_no_error),
        cmocka_unit_test(a_blank_devices_first_image_is_not_on_trial),
        cmocka_unit_test(a_chunk_that_is_too_large_gets_an_error_and_a_smaller_one_is_taken),
        cmocka_unit_test(a_request_during_the_wait_is_answered_in_recovery),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
