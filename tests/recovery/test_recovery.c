/* The ways into recovery, and what a client may and may not do there. */
#include <stdlib.h>
#include <unistd.h>

#include "encryption/device_key.h"
#include "io/file.h"
#include "io/text.h"
#include "recovery/uploads.h"
#include "storage/shared.h"
#include "storage/trailer.h"
#include "support/flipped.h"

static void queue_set_state(struct bytes hash, bool confirm)
{
    struct kb_cbor_writer *body = body_begin();
    put_bytes(body, "hash", hash);
    kb_cbor_put_flag(body, "confirm", confirm);
    queue_body(KB_SMP_IMAGE_STATE, KB_SMP_WRITE, body);
}

static kb_status warm_boot(struct sim_device *device, const void *argument)
{
    (void)argument;
    device->entry = 0;
    return kb_boot(&device->config);
}

TEST(a_device_in_which_nothing_boots_is_recovered)
{
    for (size_t s = 0; s < KB_COUNT(strategies); s++) {
        struct sim_device *device = visit_device(test_board(strategies[s], ""));
        assert_int_equal(rig_boot(device), -KB_NO_IMAGE);
        upload(device, version(device, 2));
        assert_int_equal(rig_boot(device), 2);
        rig_confirm(device);
        assert_int_equal(rig_boot(device), 2);

        /* The confirmed image decays, and there is no other. The floor still holds. */
        decay(device, KB_PRIMARY);
        decay(device, KB_SECONDARY);
        queue_upload(0, version(device, 1));
        assert_int_equal(rig_boot(device), -KB_DIGEST);
        assert_int_equal(visit.reason, KB_DIGEST);
        assert_true(rig_boot(device) < 0);
        upload(device, version(device, 2));
        assert_int_equal(rig_boot(device), 2);
    }
}

TEST(each_way_in_can_be_closed)
{
    struct sim_device *device = visit_device(test_board("swap", ""));

    visit.recovery.on_failure = visit.entered = false;
    assert_int_equal(rig_boot(device), -KB_NO_IMAGE);
    rig_program(device, 0, version(device, 1));
    assert_int_equal(rig_boot(device), 1);
    visit.recovery.on_request = false;
    assert_int_equal(kb_request_recovery(&device->config.layout), KB_OK);
    assert_int_equal(rig_run(device, warm_boot, NULL), KB_OK);
    assert_false(visit.entered);
}

TEST(the_application_is_told_of_recovery_and_its_request_counts_once)
{
    struct sim_device *device = running_1("swap", "");
    const struct kb_layout *layout = &device->config.layout;

    assert_int_equal(*kb_shared_find(layout, KB_SHARED_RECOVERY, 1), 1);
    assert_int_equal(kb_request_recovery(layout), KB_OK);
    assert_int_equal(rig_run(device, warm_boot, NULL), KB_RECOVERY_OVER);
    assert_int_equal(device->entry, 0);
    assert_int_equal(rig_run(device, warm_boot, NULL), KB_OK);

    device->config.recovery = NULL;
    assert_int_equal(rig_boot(device), 1);
    assert_int_equal(*kb_shared_find(layout, KB_SHARED_RECOVERY, 1), 0);
    assert_int_equal(kb_request_recovery(layout), KB_NO_RECOVERY);
}

TEST(an_upload_is_a_trial_that_the_client_cannot_confirm)
{
    for (size_t s = 0; s < WITH_TRIALS; s++) {
        struct sim_device *device = running_1(strategies[s], "");

        queue_upload(0, version(device, 2));
        queue_set_state((struct bytes){0}, true);
        visit_with_pin(device);
        assert_int_equal(reply_number(-1, "rc"), KB_RC_DENIED);
        /* The pin is still held at the next reset. */
        assert_string_equal(list(device), "0:1.0.0 active confirmed;1:2.0.0 pending;");
        assert_int_equal(rig_boot(device), 2);
        assert_int_equal(rig_boot(device), 1);
        assert_int_equal(sim_counter(device, 0), 1);
    }
}

TEST(a_board_may_make_uploads_permanent)
{
    for (size_t s = 0; s < WITH_TRIALS; s++) {
        struct sim_device *device = running_1(strategies[s], "");

        visit.recovery.permanent = true;
        upload(device, version(device, 2));
        assert_string_equal(list(device), "0:1.0.0 active confirmed;1:2.0.0 pending permanent;");
        assert_int_equal(rig_boot(device), 2);
        assert_int_equal(rig_boot(device), 2);
    }
}

TEST(a_staged_image_is_requested_by_its_hash)
{
    struct sim_device *device = running_1("swap", "");
    struct bytes image = version(device, 2);
    struct bytes digest = hash_bytes(&hash_sha256, (struct bytes){image.data, 32 + PAYLOAD + 12});

    rig_run(device, sim_stage, &(struct sim_download){0, image.data, image.size});
    queue_set_state(flipped(digest, 31), false);
    queue_set_state((struct bytes){digest.data, 31}, false);
    queue_read(KB_SMP_IMAGE_STATE);
    queue_set_state(digest, false);
    visit_with_pin(device);
    assert_int_equal(reply_number(0, "rc"), KB_RC_NOT_FOUND);
    assert_int_equal(reply_number(1, "rc"), KB_RC_NOT_FOUND);
    assert_string_equal(reply_list(2), "0:1.0.0 active confirmed;1:2.0.0;");
    assert_string_equal(reply_list(3), "0:1.0.0 active confirmed;1:2.0.0 pending;");
    assert_int_equal(rig_boot(device), 2);
}

/* `image` is uploaded over version 1, which must be left as it was. */
static void expect_refusal(struct sim_device *device, struct bytes image, kb_status reason)
{
    const struct kb_area *primary = device->slots[0].slot;
    struct bytes before = bytes_copy(sim_bytes(primary, 0), primary->size);

    queue_upload(0, image);
    queue_read(KB_SMP_IMAGE_STATE);
    queue_read(KB_SMP_EXPLAIN);
    visit_with_pin(device);
    assert_string_equal(reply_list(-2), "0:1.0.0 active confirmed;");
    assert_string_equal(kb_status_name(reply_number(-1, "idle")), kb_status_name(reason));
    assert_int_equal(rig_boot(device), 1);
    assert_memory_equal(sim_bytes(primary, 0), before.data, before.size);
}

TEST(an_upload_meets_the_checks_of_any_update)
{
    for (size_t s = 0; s < KB_COUNT(strategies); s++) {
        struct sim_device *device = running_1(strategies[s], "");
        struct bytes image = version(device, 2);

        expect_refusal(device, flipped(image, 200), KB_DIGEST);
        rig_expect_report(device, 0, KB_REFUSED, 2, KB_DIGEST);
        expect_refusal(device, flipped(image, image.size - 20), KB_SIGNATURE);
        expect_refusal(device, flipped(image, 0), KB_NO_IMAGE);
        expect_refusal(device, rig_image(PAYLOAD, "-v 2 -s 0"), KB_ROLLBACK);
    }
}

TEST(a_file_that_is_cut_off_is_not_requested)
{
    struct sim_device *device = running_1("swap", "");
    struct bytes image = version(device, 2);

    queue_upload(0, (struct bytes){image.data, image.size - 1});
    queue_read(KB_SMP_EXPLAIN);
    visit_with_pin(device);
    assert_int_equal(reply_number(-2, "rc"), KB_RC_INVALID);
    assert_int_equal(reply_number(-1, "upload"), KB_TOO_LARGE);
    assert_int_equal(rig_boot(device), 1);
    rig_expect_report(device, 0, KB_NO_UPDATE, 0, KB_OK);
}

TEST(an_image_at_the_limit_installs_and_one_byte_more_does_not)
{
    for (uint32_t over = 0; over <= 1; over++) {
        struct sim_device *device = running_1("swap", "");
        size_t around = version(device, 2).size - PAYLOAD;

        queue_upload(0, rig_image(device->slots[0].limit - around + over, "-v 2 -s 2"));
        queue_read(KB_SMP_EXPLAIN);
        visit_with_pin(device);
        assert_int_equal(reply_number(-1, "upload"), over ? KB_TOO_LARGE : KB_OK);
        assert_int_equal(rig_boot(device), 2 - over);
    }
}

TEST(a_padded_file_brings_no_trailer_and_nothing_leaves_the_slot)
{
    for (size_t s = 0; s < WITH_TRIALS; s++) {
        struct sim_device *device = running_1(strategies[s], "");
        const char *load = strcmp(strategies[s], "ram-load") ? "" : " --load-addr 0x20001000";
        struct bytes padded =
            rig_image(PAYLOAD, text_of("-v 2 -s 2 -S 0x2000 -M 8 --confirm%s", load));
        const struct kb_area *idle = &device->slots[0].slot[KB_SECONDARY];
        size_t below = idle->address - sim_flash_of(idle)->first;
        struct bytes before = bytes_copy(sim_flash_of(idle)->bytes, below);

        assert_int_equal(padded.size, idle->size);
        upload(device, padded);
        assert_int_equal(kb_trailer_read(&device->config.layout, idle, KB_IMAGE_OK), KB_BLANK);
        assert_memory_equal(sim_flash_of(idle)->bytes, before.data, below);

        /* A longer file, or another image's, is refused before anything is erased. */
        queue_chunk(0, (struct bytes){padded.data, padded.size + 1}, 0, 100, NULL);
        queue_chunk(2, padded, 0, 100, NULL);
        visit_with_pin(device);
        assert_int_equal(reply_number(0, "rc"), KB_RC_INVALID);
        assert_int_equal(reply_number(1, "rc"), KB_RC_INVALID);
        assert_int_equal(rig_boot(device), 2);
        assert_int_equal(rig_boot(device), 1);
    }
}

TEST(no_older_firmware_is_left_behind_a_short_upload)
{
    struct sim_device *device = running_1("swap", "");
    const struct kb_area *idle = &device->slots[0].slot[KB_SECONDARY];
    struct bytes large = rig_image(5000, "-v 2 -s 2");

    upload(device, large);
    queue_chunk(0, large, 0, 100, NULL);
    visit_with_pin(device);
    for (uint32_t at = 0; at < idle->size; at++)
        assert_int_equal(*sim_bytes(idle, at), 0xff);
}

TEST(a_visit_that_only_looks_writes_nothing)
{
    const char *const layouts[] = {"swap-audited", "swap-skip-equal", "overwrite"};

    for (size_t i = 0; i < KB_COUNT(layouts); i++) {
        struct sim_device *device = visit_device(rig_layout(layouts[i]));
        rig_program(device, 0, version(device, 1));
        for (int boot = 0; boot < 6; boot++) /* until the log has had enough of them */
            assert_int_equal(rig_boot(device), 1);
        queue_read(KB_SMP_IMAGE_STATE);
        queue_read(KB_SMP_EXPLAIN);
        visit_with_pin(device);
        assert_int_equal(device->power.operations, 0);
    }
}

static struct bytes built_for(uint32_t address, unsigned major)
{
    return rig_image(PAYLOAD, text_of("-v %u -s %u --rom-fixed %#x", major, major, address));
}

TEST(an_image_that_runs_in_place_goes_to_the_slot_that_it_is_built_for)
{
    const char *stateless = "[board]\nshared = 512 at 0x20000000\n"
                            "[flash]\naddress = 0\nsectors = 64 x 1K\nwrite-size = 8\n"
                            "[update]\nstrategy = direct\n"
                            "[image]\nprimary = 8K at 0x1000\nsecondary = 8K at 0x3000\n";

    for (unsigned variant = 0; variant < 4; variant++) {
        struct sim_device *device =
            visit_device(variant & 2 ? stateless : test_board("direct", ""));
        uint32_t first = variant & 1 ? TEST_SECONDARY : TEST_PRIMARY;
        uint32_t other = TEST_PRIMARY + TEST_SECONDARY - first;

        /* A change of mind leaves nothing that would run as if it were confirmed. */
        queue_upload(0, built_for(other, 7));
        upload(device, built_for(first, 1));
        assert_int_equal(rig_boot(device), 1);
        assert_int_equal(device->images[0].area.address, first);
        rig_confirm(device);

        queue_chunk(0, built_for(first, 2), 0, 100, NULL);
        queue_read(KB_SMP_EXPLAIN);
        visit_with_pin(device);
        assert_int_equal(reply_number(1, "upload"), KB_ADDRESS);
        upload(device, built_for(other, 2));
        assert_int_equal(rig_boot(device), 2);
        assert_int_equal(rig_boot(device), 1);
    }
}

TEST(images_that_need_each_other_are_uploaded_one_after_the_other)
{
    const char *const names[] = {"swap", "direct", "overwrite"};

    for (size_t i = 0; i < KB_COUNT(names); i++) {
        struct sim_device *device =
            visit_device(text_of("%s" SECOND_IMAGE, test_board(names[i], "")));

        for (unsigned major = 1; major <= 2; major++) {
            struct bytes app = rig_image(900, text_of("-v %u -d (1,%u.0.0)", major, major));
            struct bytes radio = rig_image(900, text_of("-v %u -d (0,%u.0.0)", major, major));

            upload(device, app);
            assert_int_equal(rig_boot(device), major == 1 ? -KB_NO_IMAGE : 1);
            queue_upload(RADIO, radio);
            upload(device, app);
            assert_int_equal(rig_boot(device), major);
            assert_int_equal(device->images[RADIO].header.version.major, major);
            rig_confirm(device);
        }
    }
}

TEST(an_encrypted_upload_stays_encrypted_in_its_slot)
{
    const char *const names[] = {"swap", "overwrite", "ram-load"};
    struct bytes secret = bytes_of_text("sixteen byte key");
    char path[] = "/tmp/keelboot-test-XXXXXX";
    const uint8_t payload[PAYLOAD] = "a trade secret";

    assert_int_equal(close(mkstemp(path)), 0);
    file_write(path, bytes_of_text(base64_of(secret)));
    for (size_t i = 0; i < KB_COUNT(names); i++) {
        struct sim_device *device =
            visit_device(text_of("%s[decrypt]\nmethod = x25519\n", test_board(names[i], "")));
        struct kb_decryption decryption = *device->config.decryption;
        const struct kb_area *slots = device->slots[0].slot;
        const char *load = i == 2 ? " --load-addr 0x20001000" : "";

        recipient_equip(&decryption, secret, 1 << WRAP_AES);
        device->config.decryption = &decryption;
        for (unsigned major = 1; major <= 2; major++) {
            upload(device, rig_sign((struct bytes){payload, sizeof payload},
                                    text_of("-v %u --encrypt %s%s", major, path, load)));
            for (uint32_t at = 0; at < slots[KB_SECONDARY].size - 8; at++)
                assert_memory_not_equal(sim_bytes(&slots[KB_SECONDARY], at), payload, 8);
            if (major == 2 && i != 1)
                assert_non_null(strstr(list(device), ":2.0.0 pending;"));
            assert_int_equal(rig_boot(device), major);
            assert_memory_equal(sim_bytes(&device->images[0].area, 32), payload, sizeof payload);
            rig_confirm(device);
        }
    }
    unlink(path);
}

TEST(the_audit_log_is_read_in_pages)
{
    struct sim_device *device = visit_device(rig_layout("swap-audited"));
    struct kb_audit_log log;
    struct kb_audit_entry entry;

    visit.recovery.read_audit = kb_recovery_read_audit;
    visit.recovery.audit_area = &device->audit_area;
    for (unsigned major = 1; major <= 70; major++) {
        rig_program(device, 0, rig_image(64, text_of("-v %u", major % 35)));
        rig_boot(device);
    }
    for (uint32_t wanted = 0, pages = 0;; pages++) {
        struct kb_cbor_writer *body = body_begin();
        kb_cbor_put_number(body, "off", wanted);
        queue_body(KB_SMP_AUDIT, KB_SMP_READ, body);
        visit_with_pin(device);
        kb_audit_open(&log, &device->audit_area);
        assert_true(log.oldest > 0 && pages < 20);

        struct kb_cbor_reader reader = {reply_value(0, "entries").content,
                                        visit.replies[0].data + visit.replies[0].size};
        struct kb_cbor_item item;
        for (wanted = pages ? wanted : log.oldest; kb_cbor_read(&reader, &item); wanted++) {
            assert_int_equal(kb_audit_read(&log, wanted, &entry), KB_OK);
            assert_true(bytes_equal((struct bytes){item.content, item.number},
                                    (struct bytes){(const uint8_t *)&entry, sizeof entry}));
        }
        assert_int_equal(reply_number(0, "off"), wanted);
        assert_int_equal(reply_number(0, "end"), log.next);
        if (wanted == log.next) {
            assert_true(pages > 1);
            break;
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_device_in_which_nothing_boots_is_recovered),
        cmocka_unit_test(each_way_in_can_be_closed),
        cmocka_unit_test(the_application_is_told_of_recovery_and_its_request_counts_once),
        cmocka_unit_test(an_upload_is_a_trial_that_the_client_cannot_confirm),
        cmocka_unit_test(a_board_may_make_uploads_permanent),
        cmocka_unit_test(a_staged_image_is_requested_by_its_hash),
        cmocka_unit_test(an_upload_meets_the_checks_of_any_update),
        cmocka_unit_test(a_file_that_is_cut_off_is_not_requested),
        cmocka_unit_test(an_image_at_the_limit_installs_and_one_byte_more_does_not),
        cmocka_unit_test(a_padded_file_brings_no_trailer_and_nothing_leaves_the_slot),
        cmocka_unit_test(no_older_firmware_is_left_behind_a_short_upload),
        cmocka_unit_test(a_visit_that_only_looks_writes_nothing),
        cmocka_unit_test(an_image_that_runs_in_place_goes_to_the_slot_that_it_is_built_for),
        cmocka_unit_test(images_that_need_each_other_are_uploaded_one_after_the_other),
        cmocka_unit_test(an_encrypted_upload_stays_encrypted_in_its_slot),
        cmocka_unit_test(the_audit_log_is_read_in_pages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
