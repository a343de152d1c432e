/* RSA verification, in every variant, on the host and on the emulated cores. */
#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/param_build.h>
#include <openssl/rsa.h>
#include <openssl/sha.h>
#include <stdlib.h>

#include "crypto/rsa/internal.h"
#include "crypto/sha2/sha2.h"
#include "samples/rsa_key.h"
#include "samples/sample.h"
#include "support/cores.h"
#include "support/vectors.h"

enum { SMALL, FAST, PREPARED, VARIANTS, LONGEST = KB_RSA3072_SIZE };
static const char *const variant_names[VARIANTS] = {"small", "fast", "prepared"};

#define FLAVOUR(name, size, pss)                                                                   \
    {                                                                                              \
#name, size, pss, sample_##name,                                                           \
        {                                                                                          \
            kb_##name##_small, kb_##name##_fast, kb_##name##_prepared                              \
        }                                                                                          \
    }

static const struct flavour {
    const char *name;
    size_t size;
    bool pss;
    sample_maker *make;
    kb_verifier *verifiers[VARIANTS];
} flavours[] = {
    FLAVOUR(rsa2048, 256, true),
    FLAVOUR(rsa2048_pkcs1, 256, false),
    FLAVOUR(rsa3072, 384, true),
    FLAVOUR(rsa3072_pkcs1, 384, false),
};

static const struct flavour *const flavours_end = flavours + KB_COUNT(flavours);

static struct sample sample;

static void assert_verdicts(const struct flavour *flavour, bool valid)
{
    for (int variant = 0; variant < VARIANTS; variant++) {
        struct kb_claim claim = sample_claim(&sample, variant == PREPARED);
        assert_int_equal(flavour->verifiers[variant](&claim) == KB_ACCEPT, valid);
    }
}

static bool openssl_accepts(const struct flavour *flavour)
{
    BIGNUM *n = BN_bin2bn(sample.key, (int)sample.key_size, NULL);
    OSSL_PARAM_BLD *builder = OSSL_PARAM_BLD_new();
    OSSL_PARAM_BLD_push_BN(builder, OSSL_PKEY_PARAM_RSA_N, n);
    OSSL_PARAM_BLD_push_uint(builder, OSSL_PKEY_PARAM_RSA_E, 65537);
    OSSL_PARAM *parameters = OSSL_PARAM_BLD_to_param(builder);

    EVP_PKEY *key = NULL;
    EVP_PKEY_CTX *maker = EVP_PKEY_CTX_new_from_name(NULL, "RSA", NULL);
    EVP_PKEY_fromdata_init(maker);
    assert_int_equal(EVP_PKEY_fromdata(maker, &key, EVP_PKEY_PUBLIC_KEY, parameters), 1);
    EVP_PKEY_CTX *checker = EVP_PKEY_CTX_new(key, NULL);
    assert_int_equal(EVP_PKEY_verify_init(checker), 1);
    EVP_PKEY_CTX_set_signature_md(checker, EVP_sha256());
    if (flavour->pss) {
        EVP_PKEY_CTX_set_rsa_padding(checker, RSA_PKCS1_PSS_PADDING);
        EVP_PKEY_CTX_set_rsa_pss_saltlen(checker, 32);
    }
    int result = EVP_PKEY_verify(checker, sample.signature, sample.signature_size, sample.message,
                                 sizeof sample.message);

    EVP_PKEY_CTX_free(checker);
    EVP_PKEY_CTX_free(maker);
    EVP_PKEY_free(key);
    OSSL_PARAM_free(parameters);
    OSSL_PARAM_BLD_free(builder);
    BN_free(n);
    return result == 1;
}

static void run_vectors(const char *file, bool pss)
{
    static kb_rsa_opener *const openers[] = {kb_rsa_open_small, kb_rsa_open_fast,
                                             kb_rsa_open_prepared};
    struct vectors rows;
    for (vectors_open(&rows, file); vectors_next(&rows);) {
        struct vector_bytes key = vectors_bytes(&rows, "public_key");
        struct vector_bytes message = vectors_bytes(&rows, "message");
        struct vector_bytes signature = vectors_bytes(&rows, "signature");
        struct kb_rsa_scheme scheme = {
            .padding = pss ? kb_rsa_pss : kb_rsa_pkcs1,
            .count = key.size / 4,
            .exponent = (uint32_t)strtoul(vectors_text(&rows, "exponent"), NULL, 16),
            .hash = kb_sha256_short_fast,
            .salt_size = pss ? strtoul(vectors_text(&rows, "salt_len"), NULL, 10) : 0,
        };
        memcpy(sample.key, key.bytes, sample.key_size = key.size);
        memcpy(sample.signature, signature.bytes, sample.signature_size = signature.size);
        SHA256(message.bytes, message.size, sample.message);
        assert_true(kb_rsa_prepare(sample.prepared, key.bytes, key.size));
        sample.prepared_size = KB_RSA_PREPARED_SIZE(key.size);

        for (int variant = 0; variant < VARIANTS; variant++) {
            uint32_t work[KB_RSA_WORK_FAST(LONGEST / 4)];
            struct kb_claim claim = sample_claim(&sample, variant == PREPARED);
            scheme.open = openers[variant];
            bool accepted = kb_rsa_verify(&claim, &scheme, work) == KB_ACCEPT;
            assert_string_equal(accepted ? "accept" : "reject", vectors_text(&rows, "expected"));
        }
    }
}

TEST(standard_vectors_get_their_verdicts)
{
    run_vectors("standards/rsa2048-pss-sha256.tsv", true);
    run_vectors("standards/rsa3072-pss-sha256.tsv", true);
    run_vectors("standards/rsa2048-pkcs1-sha256.tsv", false);
    run_vectors("standards/rsa3072-pkcs1-sha256.tsv", false);
}

static void flip_a_bit(uint64_t *seed, uint8_t *bytes, size_t size)
{
    bytes[seeded_below(seed, (uint32_t)size)] ^= (uint8_t)(1 << seeded_below(seed, 8));
}

TEST(seeded_cases_agree_with_openssl)
{
    for (const struct flavour *flavour = flavours; flavour < flavours_end; flavour++) {
        for (uint64_t round = 0, seed = 1; round < 4; round++) {
            flavour->make(&sample, round);
            assert_true(openssl_accepts(flavour));
            assert_verdicts(flavour, true);
            if (round % 2)
                flip_a_bit(&seed, sample.message, sizeof sample.message);
            else
                flip_a_bit(&seed, sample.signature, sample.signature_size);
            assert_false(openssl_accepts(flavour));
            assert_verdicts(flavour, false);
        }
    }
}

static void encode(const struct flavour *flavour, uint8_t *block, const uint8_t *salt)
{
    if (flavour->pss)
        rsa_encode_pss(block, flavour->size, sample.message, salt);
    else
        rsa_encode_pkcs1(block, flavour->size, sample.message);
}

TEST(every_bit_of_the_padding_counts)
{
    uint64_t seed = 3;
    uint8_t salt[32];
    seeded_fill(&seed, salt, sizeof salt);
    for (const struct flavour *flavour = flavours; flavour < flavours_end; flavour++) {
        const struct kb_rsa_scheme scheme = {
            .count = flavour->size / 4, .hash = kb_sha256_short_fast, .salt_size = sizeof salt};
        kb_rsa_padding *padding = flavour->pss ? kb_rsa_pss : kb_rsa_pkcs1;
        for (size_t bit = 0; bit <= 8 * flavour->size; bit++) {
            _Alignas(4) uint8_t block[2 * LONGEST];
            encode(flavour, block, salt);
            block[bit / 8] ^= (uint8_t)(1 << bit % 8); /* the last turn alters only scratch */
            assert_int_equal(padding(block, sample.message, &scheme) == KB_ACCEPT,
                             bit == 8 * flavour->size);
        }
    }
}

/* Calls `check` on a valid signature, and on each way to be nearly one. */
static void for_each_edge(const struct flavour *flavour, void (*check)(const void *, bool valid),
                          const void *context)
{
    size_t size = flavour->size;
    uint64_t seed = 1;
    struct rsa_key key;
    uint8_t block[LONGEST];
    uint8_t salt[32];
    BIGNUM *sum = BN_new();

    flavour->make(&sample, seed);
    rsa_key_make(&key, size, &seed);
    BIGNUM *n = BN_bin2bn(key.modulus, (int)size, NULL);
    do { /* until the signature plus n has the same length */
        seeded_fill(&seed, sample.message, sizeof sample.message);
        seeded_fill(&seed, salt, sizeof salt);
        encode(flavour, block, salt);
        rsa_key_sign(&key, block, sample.signature);
        BN_add(sum, BN_bin2bn(sample.signature, (int)size, sum), n);
    } while ((size_t)BN_num_bytes(sum) > size);
    check(context, true);

    BN_bn2binpad(sum, sample.signature, (int)size);
    check(context, false);
    memcpy(sample.signature, key.modulus, size);
    check(context, false);
    memset(sample.signature, 0, size);
    check(context, false);
    block[size / 2] ^= 1;
    rsa_key_sign(&key, block, sample.signature);
    check(context, false);
    BN_free(sum);
    BN_free(n);
}

static void check_on_host(const void *flavour, bool valid)
{
    assert_int_equal(openssl_accepts(flavour), valid);
    assert_verdicts(flavour, valid);
}

TEST(signatures_at_or_above_the_modulus_are_refused)
{
    for (const struct flavour *flavour = flavours; flavour < flavours_end; flavour++)
        for_each_edge(flavour, check_on_host, flavour);
}

static void check_on_cores(const void *context, bool valid)
{
    struct emulator *const *programs = context;
    for (size_t core = 0; core < CORE_COUNT; core++) {
        for (size_t variant = 0; variant < VARIANTS; variant++) {
            struct kb_claim claim = sample_claim(&sample, variant == PREPARED);
            if (programs[core * VARIANTS + variant])
                assert_int_equal(core_verify(programs[core * VARIANTS + variant], &claim), valid);
        }
    }
}

/* Every variant of the first flavour runs on each core, and one variant of each other flavour. */
TEST(every_core_gives_the_same_verdicts)
{
    for (const struct flavour *flavour = flavours; flavour < flavours_end; flavour++) {
        struct emulator *programs[CORE_COUNT * VARIANTS] = {0};
        size_t index = (size_t)(flavour - flavours);
        for (size_t i = 0; i < CORE_COUNT * VARIANTS; i++) {
            char name[32];
            snprintf(name, sizeof name, "%s-%s", flavour->name, variant_names[i % VARIANTS]);
            if (index == 0 || index == 1 + i % VARIANTS)
                programs[i] = core_open_bench(core_names[i / VARIANTS], name);
        }
        for_each_edge(flavour, check_on_cores, programs);
        for (size_t i = 0; i < CORE_COUNT * VARIANTS; i++) {
            if (programs[i])
                emulator_close(programs[i]);
        }
    }
}

TEST(blank_even_and_short_moduli_are_refused)
{
    static const struct {
        uint8_t first, middle, last;
        bool usable;
    } moduli[] = {
        {0, 0, 0, false},       {0xff, 0xff, 0xff, false}, {0xc5, 0x5a, 0xfe, false},
        {0x7f, 0xff, 1, false}, {0x80, 0, 1, true},        {0xff, 0xff, 0xfd, true},
    };
    static const struct kb_rsa_scheme scheme = {.count = 64, .exponent = 3};
    uint32_t work[KB_RSA_WORK_FAST(64)];
    flavours[0].make(&sample, 1);
    sample.signature[0] = 0;
    struct kb_claim claim = sample_claim(&sample, false);

    for (size_t i = 0; i < KB_COUNT(moduli); i++) {
        memset(sample.key, moduli[i].middle, 256);
        sample.key[0] = moduli[i].first;
        sample.key[255] = moduli[i].last;
        assert_int_equal(kb_rsa_prepare(sample.prepared, sample.key, 256), moduli[i].usable);
        assert_int_equal(kb_rsa_open_small(&claim, &scheme, work) != 0, moduli[i].usable);
        assert_int_equal(kb_rsa_open_fast(&claim, &scheme, work) != 0, moduli[i].usable);
    }
    assert_false(kb_rsa_prepare(sample.prepared, sample.key + 128, 128));
}

TEST(wrong_sizes_and_forms_are_refused)
{
    for (const struct flavour *flavour = flavours; flavour < flavours_end; flavour++) {
        flavour->make(&sample, 1);
        for (int variant = 0; variant < VARIANTS; variant++) {
            kb_verifier *verify = flavour->verifiers[variant];
            struct kb_claim claim = sample_claim(&sample, variant != PREPARED);
            assert_int_not_equal(verify(&claim), KB_ACCEPT);

            claim = sample_claim(&sample, variant == PREPARED);
            size_t *sizes[] = {&claim.key_size, &claim.message_size, &claim.signature_size};
            for (size_t i = 0; i < KB_COUNT(sizes); i++) {
                *sizes[i] += 1;
                assert_int_not_equal(verify(&claim), KB_ACCEPT);
                *sizes[i] -= 2;
                assert_int_not_equal(verify(&claim), KB_ACCEPT);
                *sizes[i] += 1;
            }
        }
        sample.prepared[3]++; /* the format's version */
        struct kb_claim claim = sample_claim(&sample, true);
        assert_int_not_equal(flavour->verifiers[PREPARED](&claim), KB_ACCEPT);
    }
}

static unsigned feedings;

static void feed(void)
{
    feedings++;
}

TEST(the_watchdog_is_fed_in_every_product)
{
    flavours[0].make(&sample, 1);
    for (int variant = 0; variant < VARIANTS; variant++) {
        struct kb_claim claim = sample_claim(&sample, variant == PREPARED);
        claim.keep_alive = feed;
        feedings = 0;
        assert_int_equal(flavours[0].verifiers[variant](&claim), KB_ACCEPT);
        assert_true(feedings > 2 * 17);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(standard_vectors_get_their_verdicts),
        cmocka_unit_test(seeded_cases_agree_with_openssl),
        cmocka_unit_test(every_bit_of_the_padding_counts),
        cmocka_unit_test(signatures_at_or_above_the_modulus_are_refused),
        cmocka_unit_test(every_core_gives_the_same_verdicts),
        cmocka_unit_test(blank_even_and_short_moduli_are_refused),
        cmocka_unit_test(wrong_sizes_and_forms_are_refused),
        cmocka_unit_test(the_watchdog_is_fed_in_every_product),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
