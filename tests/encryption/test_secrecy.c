/* What a sender of crafted images, or a reader of the log or the stack, learns of the secrets. */
#include "decrypting.h"

#include "base/bytes.h"
#include "base/memory.h"
#include "keelboot/manifest.h"
#include "storage/records.h"
#include "support/flipped.h"

enum { STACK_SEARCHED = 16 << 10, ROUND_KEYS_SIZE = 11 * 32 };

/* Cuts the power as soon as the swap is recorded, and returns the staged image. */
static uint8_t *stop_swap(struct sim_device *device)
{
    struct bytes before = bytes_copy(device->memory, device->memory_size);
    struct kb_state state = {0};

    for (uint32_t cut = 1; !state.now.head.moving; cut++) {
        memcpy(device->memory, before.data, before.size);
        device->power.cut_at = cut;
        assert_int_equal(sim_run(device, sim_boot, NULL).end, SIM_CUT);
        kb_state_load(&state, &device->config.layout);
    }
    return sim_bytes(&device->slots[0].slot[KB_SECONDARY],
                     device->slots[0].places[state.now.images[0].place]);
}

/* A swap parks TLVs as they are. While a cut has stopped it, the last of them can be made longer.
 */
TEST(no_tlv_can_be_stretched_over_the_plaintext_of_a_longer_image)
{
    enum { UNKNOWN_TYPE = 0x3f, STRETCH = 1200 };
    struct sim_device *device = open_device("swap", WRAP_AES);
    const struct kb_area *second = &device->slots[0].slot[KB_SECONDARY];
    struct bytes image = rig_sign((struct bytes){firmware(2).data, 600}, "-v 2 -s 1");
    struct buffer padded = {0};
    size_t area = opened(image).signed_end;

    buffer_append(&padded, image);
    tlv_append(&padded, UNKNOWN_TYPE, (struct bytes){0});
    kb_store_le32(padded.data + area, (uint32_t)(padded.size - area) << 16 | KB_UNPROTECTED_MAGIC);
    rig_program(device, 0, rig_sign(firmware(1), "-v 1 -s 1"));
    assert_int_equal(rig_boot(device), 1);
    rig_request(device, 0, buffer_bytes(&padded));
    uint8_t *staged = stop_swap(device);
    kb_store_le32(staged + area,
                  (uint32_t)(padded.size - area + STRETCH) << 16 | KB_UNPROTECTED_MAGIC);
    kb_store_le32(staged + image.size, STRETCH << 16 | UNKNOWN_TYPE);

    assert_int_equal(rig_boot(device), 2);
    rig_confirm(device);
    rig_request(device, 0, image);
    assert_int_equal(rig_boot(device), 2);
    assert_false(holds_plaintext(second, 1));
}

static struct sim_device *audited_version_1(void)
{
    struct sim_device *device =
        open_board("[flash]\naddress = 0\nsectors = 32 x 1K\nwrite-size = 8\n[audit]\nsize = 6K\n"
                   "[update]\nstrategy = swap\nstate = 8K at 0x5000\ncounter = state\n"
                   "[image]\nprimary = 8K at 0x1000\nsecondary = 8K at 0x3000\n",
                   WRAP_X25519);
    rig_program(device, 0, rig_sign(firmware(1), "-v 1 -s 1"));
    return device;
}

static struct kb_audit_entry first_refusal(const struct sim_device *device)
{
    struct kb_audit_log log;
    struct kb_audit_entry entry = {0};

    kb_audit_open(&log, &device->audit_area);
    for (uint32_t sequence = 0; entry.finding.status == KB_OK; sequence++)
        assert_int_equal(kb_audit_read(&log, sequence, &entry), KB_OK);
    return entry;
}

/* Whoever knows some plaintext can turn it into a TLV whose value is plaintext that they do not
 * know. The header, and so its flag, is theirs too. */
TEST(the_audit_log_tells_nothing_of_the_bytes_of_a_refused_image)
{
    static const uint8_t zeros[KB_DIGEST_MAX];
    struct sim_device *device = audited_version_1();

    rig_request(device, 0, release_of(2, ""));
    stop_swap(device)[offsetof(struct kb_header, flags)] ^= KB_FLAG_AES128;
    expect_running(device, 1);
    struct kb_audit_entry entry = first_refusal(device);
    assert_int_equal(entry.finding.status, KB_DIGEST);
    assert_int_equal(entry.finding.counter, 0);
    assert_memory_equal(entry.digest, zeros, sizeof entry.digest);
}

TEST(the_audit_log_gives_the_address_of_an_encrypted_update)
{
    struct sim_device *device = audited_version_1();

    expect_refusal(device, with_bits_flipped(release_of(2, ""), HEADER_SIZE, 1), KB_DIGEST);
    assert_in_range(first_refusal(device).finding.address, TEST_SECONDARY, TEST_SECONDARY + 1024);
}

/* The image cut down to the first byte of its payload, with the digest that a guess at it gives. */
static struct bytes guess_first_byte(struct bytes image, uint8_t guess)
{
    struct kb_image whole = opened(image);
    struct buffer cut = {0};

    whole.header.payload_size = 1;
    whole.header.protected_size = 0;
    buffer_append(&cut, (struct bytes){(const uint8_t *)&whole.header, HEADER_SIZE});
    buffer_fill(&cut, guess, 1);
    struct bytes digest = hash_bytes(&hash_sha256, buffer_bytes(&cut));
    cut.data[HEADER_SIZE] = image.data[HEADER_SIZE];
    buffer_append(&cut, bytes_from(image, whole.signed_end));
    memcpy(cut.data + tlv_of(buffer_bytes(&cut), KB_TLV_SHA256).offset, digest.data, digest.size);
    return buffer_bytes(&cut);
}

TEST(a_refusal_does_not_tell_whether_a_guess_at_the_plaintext_was_right)
{
    struct sim_device *device = running_version_1("swap", WRAP_AES);
    struct bytes image = release_of(2, "");
    uint8_t right = firmware(2).data[0], wrong = right ^ 1U;

    expect_refusal(device, guess_first_byte(image, right), KB_SIGNATURE);
    expect_refusal(device, guess_first_byte(image, wrong), KB_SIGNATURE);

    assert_int_equal(openings, 0);

    /* Nor does a true signature over another hash's digest: only that digest is compared. */
    struct bytes other = release_of(2, " --sha 512");
    size_t start = opened(other).signed_end + KB_TLV_PREFIX;
    struct bytes vouched = {other.data + start,
                            other.size - record_of(other).size - KB_TLV_PREFIX - start};
    for (int is_right = 0; is_right < 2; is_right++)
        expect_refusal(device,
                       with_records(guess_first_byte(image, is_right ? right : wrong), vouched,
                                    KB_TLV_KEY_AES, record_of(image)),
                       KB_DIGEST);

    decryption.gate = NULL; /* the signature step comes first in any case */
    expect_refusal(device, guess_first_byte(image, right), KB_SIGNATURE);
    expect_refusal(device, guess_first_byte(image, wrong), KB_SIGNATURE);
}

TEST(verifying_first_keeps_every_unsigned_byte_from_the_secret)
{
    struct sim_device *device = running_version_1("swap", WRAP_X25519);
    struct kb_key keys[] = {device->config.trust.keys[0], device->config.trust.keys[0]};
    struct bytes image = release_of(2, " --list-ciphertext");

    keys[0].form = kb_form_manifest;
    device->config.trust.keys = keys;
    decryption.gate = kb_gate_signed_ciphertext;
    expect_refusal(device, release_of(2, " --manifest"), KB_CIPHERTEXT_UNLISTED);
    expect_refusal(device, with_bits_flipped(image, HEADER_SIZE + 1000, 1), KB_CIPHERTEXT_DIGEST);
    expect_refusal(device, with_bits_flipped(image, image.size - 70, 1), KB_CIPHERTEXT_DIGEST);
    expect_refusal(device, with_bits_flipped(image, tlv_of(image, KB_TLV_CIPHERTEXT).offset, 1),
                   KB_SIGNATURE);
    assert_int_equal(openings, 0);

    rig_request(device, 0, image);
    expect_running(device, 2);
    expect_running(device, 1);
}

static __attribute__((noinline, no_sanitize_address)) void copy_dead_stack(uint8_t *copy)
{
    const volatile uint8_t *frame = __builtin_frame_address(0);
    for (size_t i = 0; i < STACK_SEARCHED; i++)
        copy[i] = (frame - STACK_SEARCHED)[i];
}

static __attribute__((noinline, no_sanitize_address)) void clear_dead_stack(void)
{
    uint8_t stack[STACK_SEARCHED];
    kb_wipe(stack, sizeof stack);
}

static const struct kb_source *real_source;
static unsigned searches;

/* Inlined, so that it searches what its caller's last call has left below it. */
static inline __attribute__((always_inline)) kb_status after_search(kb_status status)
{
    static uint8_t stack[STACK_SEARCHED];
    static struct kb_cipher_state state;

    copy_dead_stack(stack);
    decryption.cipher->start(&state, &last_key);
    const struct bytes secrets[] = {{last_key.bytes, last_key.size},
                                    {decryption.secret, decryption.secret_size},
                                    {(const uint8_t *)&state.storage[1], ROUND_KEYS_SIZE}};
    for (size_t n = 0; n < KB_COUNT(secrets); n++)
        if (shows_any_of(stack, sizeof stack, secrets[n], RUN))
            fail_msg("secret %zu is on the stack at search %u", n, searches);
    clear_dead_stack();
    searches++;
    return status;
}

static kb_status open_and_search(struct kb_passage *passage, const struct kb_area *stored)
{
    return after_search(real_source->open(passage, stored));
}

static kb_status begin_and_search(struct kb_boot *boot, unsigned index)
{
    return after_search(real_source->begin_swap(boot, index));
}

/* The jump wipes all of the bootloader's RAM; this is for a boot that ends in another way. */
TEST(no_step_leaves_a_key_on_the_stack)
{
    static const struct kb_source searching = {open_and_search, begin_and_search};
    static const struct kb_source *const sources[] = {&searching, NULL};

    for (unsigned i = 0; i < 2 * WRAP_METHODS; i++) {
        struct sim_device *device = running_version_1(i % 2 ? "swap" : "overwrite", i / 2);

        real_source = device->config.sources[0];
        device->config.sources = sources;
        searches = 0;
        rig_request(device, 0, release_of(2, options_for(i / 2)));
        expect_running(device, 2);
        assert_true(searches >= 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_tlv_can_be_stretched_over_the_plaintext_of_a_longer_image),
        cmocka_unit_test(the_audit_log_tells_nothing_of_the_bytes_of_a_refused_image),
        cmocka_unit_test(the_audit_log_gives_the_address_of_an_encrypted_update),
        cmocka_unit_test(a_refusal_does_not_tell_whether_a_guess_at_the_plaintext_was_right),
        cmocka_unit_test(verifying_first_keeps_every_unsigned_byte_from_the_secret),
        cmocka_unit_test(no_step_leaves_a_key_on_the_stack),
    };
    return cmocka_run_group_tests(tests, make_key_file, remove_key_file);
}
