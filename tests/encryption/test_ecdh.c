/* Key agreement against OpenSSL and RFC 7748, on the host and on each core. */
#include <openssl/ec.h>
#include <openssl/evp.h>
#include <openssl/obj_mac.h>
#include <stdlib.h>

#include "crypto/ecdh/ecdh.h"
#include "support/cores.h"
#include "support/vectors.h"

enum { SIZE = 32 };

struct agreement {
    uint8_t scalar[SIZE], point[KB_P256_POINT_SIZE], shared[SIZE];
};

/* Seeds 0 and 1 give the scalars with the fewest and the most ones. */
static void fill_scalar(uint8_t *scalar, uint64_t seed)
{
    if (seed > 1)
        seeded_fill(&seed, scalar, SIZE);
    else
        memset(scalar, seed ? 0xff : 0, SIZE);
    scalar[SIZE - 1] |= 1;
}

static struct agreement x25519_by_openssl(uint64_t seed)
{
    struct agreement made = {0};
    size_t size = SIZE;

    fill_scalar(made.scalar, seed);
    seed = ~seed;
    seeded_fill(&seed, made.point, SIZE);
    EVP_PKEY *ours = EVP_PKEY_new_raw_private_key(EVP_PKEY_X25519, NULL, made.scalar, SIZE);
    EVP_PKEY *theirs = EVP_PKEY_new_raw_public_key(EVP_PKEY_X25519, NULL, made.point, SIZE);
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new(ours, NULL);
    assert_true(EVP_PKEY_derive_init(context) > 0 &&
                EVP_PKEY_derive_set_peer(context, theirs) > 0 &&
                EVP_PKEY_derive(context, made.shared, &size) > 0);
    EVP_PKEY_CTX_free(context);
    EVP_PKEY_free(ours);
    EVP_PKEY_free(theirs);
    return made;
}

static struct agreement p256_by_openssl(uint64_t seed)
{
    struct agreement made;
    EC_GROUP *group = EC_GROUP_new_by_curve_name(NID_X9_62_prime256v1);
    EC_POINT *point = EC_POINT_new(group);
    BIGNUM *number = BN_new();

    fill_scalar(made.scalar, seed);
    assert_true(BN_set_word(number, seed + 1) &&
                EC_POINT_mul(group, point, number, NULL, NULL, NULL) &&
                EC_POINT_point2oct(group, point, POINT_CONVERSION_UNCOMPRESSED, made.point,
                                   sizeof made.point, NULL));
    assert_true(BN_bin2bn(made.scalar, SIZE, number) &&
                EC_POINT_mul(group, point, NULL, point, number, NULL) &&
                EC_POINT_get_affine_coordinates(group, point, number, NULL, NULL) &&
                BN_bn2binpad(number, made.shared, SIZE) > 0);
    BN_free(number);
    EC_POINT_free(point);
    EC_GROUP_free(group);
    return made;
}

static const struct {
    const char *name;
    kb_key_agreement *agree;
    struct agreement (*expect)(uint64_t seed);
} curves[] = {
    {"kb_x25519", kb_x25519, x25519_by_openssl},
    {"kb_p256_ecdh", kb_p256_ecdh, p256_by_openssl},
};

TEST(both_curves_match_openssl)
{
    for (size_t i = 0; i < KB_COUNT(curves); i++) {
        for (uint64_t seed = 0; seed < 6; seed++) {
            struct agreement expected = curves[i].expect(seed);
            uint8_t shared[SIZE];
            assert_true(curves[i].agree(shared, expected.scalar, expected.point, NULL));
            assert_memory_equal(shared, expected.shared, SIZE);
        }
    }
}

TEST(x25519_passes_the_standard_vectors)
{
    struct vectors vectors;
    uint8_t shared[SIZE];

    for (vectors_open(&vectors, "standards/x25519.tsv"); vectors_next(&vectors);) {
        assert_true(kb_x25519(shared, vectors_bytes(&vectors, "scalar").bytes,
                              vectors_bytes(&vectors, "u").bytes, NULL));
        assert_memory_equal(shared, vectors_bytes(&vectors, "output").bytes, SIZE);
    }
}

TEST(x25519_refuses_points_of_small_order)
{
    uint8_t scalar[SIZE] = {9}, shared[SIZE], point[SIZE] = {0};

    for (; point[0] < 2; point[0]++)
        assert_false(kb_x25519(shared, scalar, point, NULL));
    memset(point, 0xff, sizeof point);
    for (point[0] = 0xec; point[0] <= 0xee; point[0]++) /* p - 1, p and p + 1, with bit 255 set */
        assert_false(kb_x25519(shared, scalar, point, NULL));
}

TEST(p256_refuses_what_is_not_a_point_of_the_curve)
{
    struct agreement good = p256_by_openssl(2);
    const uint8_t origin[KB_P256_POINT_SIZE] = {4}, zero[SIZE] = {0};
    uint8_t shared[SIZE];

    for (size_t bit = 0; bit < 8 * sizeof good.point; bit++) {
        good.point[bit / 8] ^= (uint8_t)(1 << bit % 8);
        assert_false(kb_p256_ecdh(shared, good.scalar, good.point, NULL));
        good.point[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    assert_false(kb_p256_ecdh(shared, good.scalar, origin, NULL));
    assert_false(kb_p256_ecdh(shared, zero, good.point, NULL));
}

static uint64_t agree_on_core(struct emulator *emulator, const char *name,
                              struct agreement expected)
{
    uint8_t shared[SIZE];
    uint32_t output = emulator_buffer(emulator, NULL, SIZE);
    struct call call =
        EMULATOR_CALL(emulator, name, output, emulator_buffer(emulator, expected.scalar, SIZE),
                      emulator_buffer(emulator, expected.point, sizeof expected.point));

    emulator_read(emulator, output, shared, SIZE);
    assert_true(call.result);
    assert_memory_equal(shared, expected.shared, SIZE);
    return call.cycles;
}

/* P-256 takes long to emulate, and has no assembly that other tests do not run. */
TEST(the_cores_agree_in_the_same_time_for_every_scalar)
{
    size_t curve_count = getenv("KEELBOOT_THOROUGH") ? KB_COUNT(curves) : 1;

    for (size_t core = 0; core < CORE_COUNT; core++) {
        struct emulator *emulator = core_open_kernels(core_names[core]);
        for (size_t i = 0; i < curve_count; i++) {
            struct agreement sparse = curves[i].expect(0), dense = curves[i].expect(1);
            uint64_t cycles = agree_on_core(emulator, curves[i].name, sparse);
            assert_int_equal(agree_on_core(emulator, curves[i].name, dense), cycles);
            print_message("%s on %s: %llu cycles\n", curves[i].name, core_names[core],
                          (unsigned long long)cycles);
        }
        emulator_close(emulator);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_curves_match_openssl),
        cmocka_unit_test(x25519_passes_the_standard_vectors),
        cmocka_unit_test(x25519_refuses_points_of_small_order),
        cmocka_unit_test(p256_refuses_what_is_not_a_point_of_the_curve),
        cmocka_unit_test(the_cores_agree_in_the_same_time_for_every_scalar),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
