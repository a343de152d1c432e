/* Signatures in DER, against OpenSSL's encoder. */
#include <openssl/ec.h>
#include <stdlib.h>

#include "crypto/ecdsa/ecdsa.h"
#include "support/test.h"

enum { RAW_MAX = 2 * KB_P384_WIDTH, DER_MAX = 128 };

/* Parses from a buffer of exactly `size` bytes, so that the sanitizer sees any read beyond. */
static bool parse(uint8_t *raw, size_t width, const void *der, size_t size)
{
    uint8_t *exact = malloc(size + 1);
    assert_non_null(exact);
    memcpy(exact + 1, der, size);
    bool parsed = kb_ecdsa_from_der(raw, width, exact + 1, size);
    free(exact);
    return parsed;
}

static size_t encode(uint8_t der[DER_MAX], const uint8_t *raw, size_t width)
{
    ECDSA_SIG *signature = ECDSA_SIG_new();
    assert_true(ECDSA_SIG_set0(signature, BN_bin2bn(raw, (int)width, NULL),
                               BN_bin2bn(raw + width, (int)width, NULL)));
    memset(der, 0, DER_MAX);
    int size = i2d_ECDSA_SIG(signature, &der);
    ECDSA_SIG_free(signature);
    return (size_t)size;
}

TEST(reads_integers_of_every_length_with_or_without_padding)
{
    uint64_t seed = 1;
    for (size_t width = KB_P256_WIDTH; width <= KB_P384_WIDTH; width += 16) {
        for (size_t i = 0; i < (width + 1) * (width + 1); i++) {
            uint8_t raw[RAW_MAX], parsed[RAW_MAX], der[DER_MAX];
            seeded_fill(&seed, raw, sizeof raw);
            memset(raw, 0, i % (width + 1));
            memset(raw + width, 0, i / (width + 1));
            size_t size = encode(der, raw, width);

            assert_true(parse(parsed, width, der, size + i % 3));
            assert_memory_equal(parsed, raw, 2 * width);
            assert_false(parse(parsed, width, der, seeded_below(&seed, (uint32_t)size)));
        }
    }
}

TEST(refuses_what_is_not_strict)
{
#define CASE(why, bytes)                                                                           \
    {                                                                                              \
        why, bytes, sizeof(bytes) - 1                                                              \
    }
    static const struct {
        const char *why, *der;
        size_t size;
    } cases[] = {
        CASE("nothing", ""),
        CASE("an empty sequence", "\x30\x00"),
        CASE("a set", "\x31\x06\x02\x01\x01\x02\x01\x01"),
        CASE("one integer", "\x30\x03\x02\x01\x01"),
        CASE("three integers", "\x30\x09\x02\x01\x01\x02\x01\x01\x02\x01\x01"),
        CASE("a long form of length", "\x30\x81\x06\x02\x01\x01\x02\x01\x01"),
        CASE("a long form in an integer", "\x30\x07\x02\x81\x01\x01\x02\x01\x01"),
        CASE("an indefinite length", "\x30\x80\x02\x01\x01\x02\x01\x01\x00\x00"),
        CASE("an empty integer", "\x30\x05\x02\x00\x02\x01\x01"),
        CASE("a negative r", "\x30\x06\x02\x01\x80\x02\x01\x01"),
        CASE("a negative s", "\x30\x06\x02\x01\x01\x02\x01\xff"),
        CASE("a needless zero", "\x30\x07\x02\x02\x00\x7f\x02\x01\x01"),
        CASE("too wide", "\x30\x08\x02\x03\x01\x00\x00\x02\x01\x01"),
        CASE("too wide after its zero", "\x30\x09\x02\x04\x00\x80\x00\x00\x02\x01\x01"),
        CASE("padding inside the sequence", "\x30\x07\x02\x01\x01\x02\x01\x01\x00"),
        CASE("an integer that ends in the padding", "\x30\x06\x02\x01\x01\x02\x02\x01\x00"),
        CASE("padding that is not zero", "\x30\x06\x02\x01\x01\x02\x01\x01\x00\x01\x00"),
    };
    uint8_t raw[4];

    assert_true(parse(raw, 2, "\x30\x08\x02\x03\x00\x80\x00\x02\x01\x01", 10));
    assert_memory_equal(raw, "\x80\x00\x00\x01", 4);
    for (size_t i = 0; i < KB_COUNT(cases); i++) {
        if (parse(raw, 2, cases[i].der, cases[i].size))
            fail_msg("accepted %s", cases[i].why);
    }
}

TEST(whatever_parses_is_the_one_encoding_of_its_numbers)
{
    uint8_t raw[RAW_MAX], der[DER_MAX], again[DER_MAX];
    uint64_t seed = 2;
    seeded_fill(&seed, raw, sizeof raw);
    raw[0] = 0x80;
    raw[KB_P256_WIDTH] = 0x01;
    size_t size = encode(der, raw, KB_P256_WIDTH) + 2;

    for (size_t at = 0; at < size; at++) {
        for (unsigned turn = 0; turn < 256; turn++) {
            der[at]++;
            if (parse(raw, KB_P256_WIDTH, der, size)) {
                encode(again, raw, KB_P256_WIDTH);
                assert_memory_equal(again, der, DER_MAX);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_integers_of_every_length_with_or_without_padding),
        cmocka_unit_test(refuses_what_is_not_strict),
        cmocka_unit_test(whatever_parses_is_the_one_encoding_of_its_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
