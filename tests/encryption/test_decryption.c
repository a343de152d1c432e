/* Encrypted updates are installed, reverted and refused. Power cuts are torture's subject. */
#include "decrypting.h"

#include "base/bytes.h"
#include "storage/records.h"
#include "support/flipped.h"

TEST(a_swap_and_its_revert_leave_only_ciphertext_in_the_secondary_slot)
{
    for (enum wrap_method method = 0; method < WRAP_METHODS; method++) {
        struct sim_device *device = running_version_1("swap", method);
        struct bytes second = release_of(2, options_for(method));

        rig_request(device, 0, second);
        expect_running(device, 2);
        expect_running(device, 1);
        rig_request(device, 0, second);
        expect_running(device, 2);
        rig_confirm(device);
        expect_running(device, 2);
        rig_request(device, 0, release_of(3, options_for(method)));
        expect_running(device, 3);
        expect_running(device, 2);
        unsigned before = openings;
        expect_running(device, 2);
        assert_int_equal(openings, before);
    }
}

TEST(overwrite_and_ram_load_decrypt_too)
{
    struct sim_device *device = running_version_1("overwrite", WRAP_X25519);
    rig_request(device, 0, release_of(2, ""));
    expect_running(device, 2);

    device = open_device("ram-load", WRAP_AES);
    rig_program(device, 0, release_of(1, ""));
    expect_running(device, 1);
    rig_request(device, 0, release_of(2, ""));
    expect_running(device, 2);
    assert_false(holds_plaintext(&device->slots[0].slot[KB_PRIMARY], 1));
}

static kb_status fails_the_second_time(const struct kb_decryption *with,
                                       const struct kb_key_wrap *wrap,
                                       const struct kb_key_record *record,
                                       struct kb_content_key *key, void (*keep_alive)(void))
{
    return openings == 1 ? KB_FLASH_DEAD : kb_open_ecies(with, wrap, record, key, keep_alive);
}

TEST(an_overwrite_that_could_not_start_is_made_at_the_next_boot)
{
    struct sim_device *device = running_version_1("overwrite", WRAP_X25519);

    real_opener = fails_the_second_time;
    expect_refusal(device, release_of(2, ""), KB_FLASH_DEAD);
    expect_running(device, 2);
}

TEST(a_parked_image_stands_in_for_a_damaged_one)
{
    struct sim_device *device = open_board(test_board("swap", "allow-rollback = yes"), WRAP_AES);

    rig_program(device, 0, rig_sign(firmware(1), "-v 1 -s 1"));
    expect_running(device, 1);
    rig_request(device, 0, release_of(2, ""));
    expect_running(device, 2);
    rig_confirm(device);
    expect_running(device, 2);
    *sim_bytes(device->slots[0].slot, 100) ^= 1;
    expect_running(device, 1);
}

TEST(a_bad_key_record_is_refused_by_its_cause)
{
    for (enum wrap_method method = 0; method < WRAP_METHODS; method++) {
        struct sim_device *device = running_version_1("swap", method);
        struct bytes image = release_of(2, options_for(method)), record = record_of(image),
                     none = {0};
        uint16_t type = decryption.wraps->type;
        struct buffer twin = {0};

        const size_t sizes[] = {0, record.size - 1, record.size + 1, 600};
        for (size_t i = 0; i < KB_COUNT(sizes); i++) {
            struct bytes resized = {memcpy(allocate(600), record.data, record.size), sizes[i]};
            expect_refusal(device, with_records(image, none, type, resized), KB_KEY_RECORD);
        }
        expect_refusal(device, with_bits_flipped(image, image.size - 1, 1), KB_OTHER_DEVICE);
        if (method != WRAP_RSA)
            expect_refusal(device, with_records(image, none, KB_TLV_KEY_RSA, record), KB_RSA_OAEP);
        expect_refusal(device, with_records(image, none, 0x3f, record), KB_NO_KEY_RECORD);
        tlv_append(&twin, type, record);
        expect_refusal(device, with_records(image, buffer_bytes(&twin), type, record),
                       KB_TLV_REPEATED);
    }
}

TEST(what_does_not_decrypt_to_the_signed_bytes_is_refused)
{
    struct sim_device *device = running_version_1("overwrite", WRAP_X25519);
    struct bytes image = release_of(2, ""), none = {0};
    const size_t flags = offsetof(struct kb_header, flags);

    expect_refusal(device, with_bits_flipped(image, HEADER_SIZE + 1000, 1), KB_DIGEST);
    expect_refusal(device, release_of(2, " --clear"), KB_DIGEST);
    expect_refusal(device, with_bits_flipped(image, flags, KB_FLAG_AES128), KB_DIGEST);
    expect_refusal(device, with_bits_flipped(image, flags, KB_FLAG_AES256), KB_KEY_RECORD);
    expect_refusal(device,
                   with_records(image, none, KB_TLV_KEY_X25519, record_of(release_of(2, ""))),
                   KB_DIGEST);
    new_device_key(WRAP_X25519);
    expect_refusal(device, release_of(2, ""), KB_OTHER_DEVICE);
}

static kb_status forge_key_sizes(struct sim_device *device, const void *size)
{
    struct kb_state state;

    kb_state_load(&state, &device->config.layout);
    memset(kb_record(&state, KB_RECORD_SWAP_KEYS, 0), *(const uint8_t *)size, KB_SWAP_KEYS_SIZE);
    state.now.head.moving = true;
    state.now.head.changed = 1;
    state.now.images[0].incoming_size = 1000;
    state.now.images[0].fingerprint = kb_version_rank(&(struct kb_version){.major = 1});
    return kb_state_save(&state);
}

static void start_with_known_size(struct kb_cipher_state *state, const struct kb_content_key *key)
{
    assert_true(key->size == 16 || key->size == 32);
    kb_aes_ctr_cipher.start(state, key);
    openings++;
}

/* With any other size, AES would run for as many rounds as its stack happened to say. */
TEST(a_forged_state_gives_the_cipher_no_odd_key_size)
{
    struct sim_device *device = running_version_1("swap", WRAP_AES);

    decryption.cipher = &(struct kb_cipher){start_with_known_size, kb_aes_ctr_cipher.apply};
    assert_int_equal(rig_run(device, forge_key_sizes, &(uint8_t){24}), KB_OK);
    rig_boot(device);
    assert_int_not_equal(openings, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_swap_and_its_revert_leave_only_ciphertext_in_the_secondary_slot),
        cmocka_unit_test(overwrite_and_ram_load_decrypt_too),
        cmocka_unit_test(an_overwrite_that_could_not_start_is_made_at_the_next_boot),
        cmocka_unit_test(a_parked_image_stands_in_for_a_damaged_one),
        cmocka_unit_test(a_bad_key_record_is_refused_by_its_cause),
        cmocka_unit_test(what_does_not_decrypt_to_the_signed_bytes_is_refused),
        cmocka_unit_test(a_forged_state_gives_the_cipher_no_odd_key_size),
    };
    return cmocka_run_group_tests(tests, make_key_file, remove_key_file);
}
