/* The reader and the verifier, on images that are damaged in every small way. */
#include <stdlib.h>

#include "images/view.h"
#include "support/rig.h"

enum { PAYLOAD = 40, HEADER = 32 };

static const struct kb_trust *trust(void)
{
    static struct kb_trust trust;
    if (!trust.keys)
        trust = rig_open(rig_layout("swap-4k"))->config.trust;
    trust.buffer = NULL;
    trust.buffer_size = 0;
    return &trust;
}

/* On a copy of exactly this size, so that the sanitizer sees any read beyond it. */
static kb_status judge(const uint8_t *bytes, size_t size)
{
    uint8_t *copy = memcpy(malloc(size + !size), bytes, size);
    struct kb_image image;

    kb_status status = view_open(&image, (struct bytes){copy, size});
    if (status == KB_OK)
        status = kb_check_flags(&image);
    if (status == KB_OK)
        status = kb_authenticate(&image, trust());
    assert_int_equal(status == KB_OK, image.verdict == KB_ACCEPT);
    free(copy);
    return status;
}

static const char *const forms[] = {"-v 1.2.3 -s 4", "-v 1 --sha 512", "-v 1 -s 1 --pure",
                                    "-v 1 --public-key-format full"};

TEST(any_flipped_bit_is_refused)
{
    for (size_t form = 0; form < KB_COUNT(forms); form++) {
        struct bytes image = rig_image(PAYLOAD, forms[form]);
        uint8_t *bytes = memcpy(allocate(image.size), image.data, image.size);

        assert_int_equal(judge(bytes, image.size), KB_OK);
        for (size_t bit = 0; bit < 8 * image.size; bit++) {
            /* Each bit of a signature costs a verification: all in one form, some in the others. */
            if (form && bit / 8 >= image.size - 64 && bit % 16)
                continue;
            bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
            assert_int_not_equal(judge(bytes, image.size), KB_OK);
            bytes[bit / 8] = image.data[bit / 8];
        }
    }
}

TEST(any_shorter_length_is_refused)
{
    for (size_t form = 0; form < KB_COUNT(forms); form++) {
        struct bytes image = rig_image(PAYLOAD, forms[form]);
        for (size_t size = 0; size < image.size; size++)
            assert_int_equal(judge(image.data, size), size < HEADER ? KB_NO_IMAGE : KB_TOO_LARGE);
    }
}

/* Offsets in an image with a counter: each area has a prefix of 4, and so has each TLV. */
enum {
    PROTECTED = HEADER + PAYLOAD,
    COUNTER = PROTECTED + 4,
    UNPROTECTED = COUNTER + 8,
    DIGEST = UNPROTECTED + 4,
    KEY = DIGEST + 36,
    SIGNATURE = KEY + 36,
};

TEST(each_fault_has_its_own_reason)
{
    static const struct {
        uint16_t offset, value;
        kb_status status;
    } cases[] = {
        {0, 0xb83c, KB_NO_IMAGE},
        {8, 31, KB_HEADER_SIZE},
        {14, 0xffff, KB_TOO_LARGE},
        {10, 3, KB_PROTECTED_AREA},
        {PROTECTED, 0x6907, KB_PROTECTED_AREA},
        {UNPROTECTED, 0x6908, KB_TLV_AREA},
        {UNPROTECTED + 2, 3, KB_TLV_AREA},
        {COUNTER + 2, 5, KB_TLV_OVERRUN},
        {SIGNATURE + 2, 62, KB_TOO_LARGE},
        {KEY, KB_TLV_COUNTER, KB_TLV_UNPROTECTED},
        {16, KB_FLAG_NOT_BOOTABLE, KB_NOT_BOOTABLE},
        {16, KB_FLAG_AES128, KB_ENCRYPTED},
        {16, 0x400, KB_COMPRESSED},
        {KEY, 0x21, KB_STRAY_SIGNATURE},
        {KEY + 4, 0, KB_UNKNOWN_KEY},
        {SIGNATURE, KB_TLV_ECDSA, KB_NO_SIGNATURE},
        {DIGEST, 0x21, KB_NO_DIGEST},
        {HEADER, 0, KB_DIGEST},
        {SIGNATURE + 4, 0, KB_SIGNATURE},
    };
    struct bytes image = rig_image(PAYLOAD, "-v 1 -s 1");

    for (size_t i = 0; i < KB_COUNT(cases); i++) {
        uint8_t *bytes = memcpy(allocate(image.size), image.data, image.size);
        bool flip = cases[i].value == 0; /* where the original is random */
        kb_store_le16(bytes + cases[i].offset,
                      flip ? (uint16_t)~kb_load_le16(bytes + cases[i].offset) : cases[i].value);
        assert_string_equal(kb_status_name(judge(bytes, image.size)),
                            kb_status_name(cases[i].status));
    }
}

TEST(a_value_must_stand_once_with_its_size)
{
    struct kb_image image;
    uint32_t counter;
    struct bytes signed_image = rig_image(PAYLOAD, "-v 1 -s 1 --custom-tlv 0xa0 four");
    uint8_t *bytes = memcpy(allocate(signed_image.size), signed_image.data, signed_image.size);

    assert_int_equal(view_open(&image, (struct bytes){bytes, signed_image.size}), KB_OK);
    assert_int_equal(kb_image_value(&image, KB_TLV_COUNTER, &counter, 4), KB_OK);
    assert_int_equal(counter, 1);
    assert_int_equal(kb_image_value(&image, KB_TLV_COUNTER, &counter, 2), KB_TLV_SIZE);
    assert_int_equal(kb_image_value(&image, KB_TLV_CLASS_UUID, &counter, 4), KB_TLV_ABSENT);
    kb_store_le16(bytes + COUNTER + 8, KB_TLV_COUNTER);
    assert_int_equal(kb_image_value(&image, KB_TLV_COUNTER, &counter, 4), KB_TLV_REPEATED);
}

TEST(every_status_has_its_own_sentence)
{
#define NUMBER(number, name, sentence) number,
    static const kb_status all[] = {KB_STATUSES(NUMBER)};
    for (size_t i = 0; i < KB_COUNT(all); i++)
        for (size_t j = 0; j < i; j++)
            assert_string_not_equal(kb_status_text(all[i]), kb_status_text(all[j]));
    assert_string_equal(kb_status_name(255), "UNKNOWN");
    assert_non_null(strstr(kb_status_text(255), "does not know"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_flipped_bit_is_refused),
        cmocka_unit_test(any_shorter_length_is_refused),
        cmocka_unit_test(each_fault_has_its_own_reason),
        cmocka_unit_test(a_value_must_stand_once_with_its_size),
        cmocka_unit_test(every_status_has_its_own_sentence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
