/* The PSA Crypto back end over Mbed TLS: by itself, under whole images, and when it fails. */
#include <psa/crypto.h>

#include "crypto/ecdsa/ecdsa.h"
#include "engines/psa/engine.h"
#include "images/tlvs.h"
#include "images/view.h"
#include "io/file.h"
#include "keys/load.h"
#include "samples/sample.h"
#include "support/vectors.h"

/* The engine's call of this number, counted from 1, fails; 0 for none. */
static unsigned failing_call, calls;

#define FALLIBLE(name, parameters, arguments)                                                      \
    psa_status_t real_##name parameters __asm__("__real_" #name);                                  \
    psa_status_t wrap_##name parameters __asm__("__wrap_" #name);                                  \
    psa_status_t wrap_##name parameters                                                            \
    {                                                                                              \
        return ++calls == failing_call ? PSA_ERROR_HARDWARE_FAILURE : real_##name arguments;       \
    }

FALLIBLE(psa_crypto_init, (void), ())
FALLIBLE(psa_hash_setup, (psa_hash_operation_t * state, psa_algorithm_t hash), (state, hash))
FALLIBLE(psa_hash_update, (psa_hash_operation_t * state, const uint8_t *bytes, size_t size),
         (state, bytes, size))
FALLIBLE(psa_hash_finish, (psa_hash_operation_t * state, uint8_t *out, size_t room, size_t *size),
         (state, out, room, size))
FALLIBLE(psa_import_key,
         (const psa_key_attributes_t *use, const uint8_t *key, size_t size, psa_key_id_t *id),
         (use, key, size, id))
FALLIBLE(psa_verify_hash,
         (psa_key_id_t id, psa_algorithm_t scheme, const uint8_t *digest, size_t digest_size,
          const uint8_t *signature, size_t size),
         (id, scheme, digest, digest_size, signature, size))

static const struct {
    const struct image_hash *reference;
    const struct kb_hash *engine;
} hashes[] = {
    {&hash_sha256, &kb_sha256_psa},
    {&hash_sha384, &kb_sha384_psa},
    {&hash_sha512, &kb_sha512_psa},
};

static const struct signing {
    const struct scheme *scheme;
    const char *mode;
    kb_verifier *engine;
    const struct kb_hash *hash;
    sample_maker *make; /* NULL where the sample's message is not of the curve's own hash */
} signings[] = {
    {&scheme_p256, "sha256", kb_p256_psa, &kb_sha256_psa, sample_p256},
    {&scheme_p384, "sha384", kb_p384_psa, &kb_sha384_psa, NULL},
    {&scheme_rsa2048, "pss", kb_rsa2048_psa, &kb_sha256_psa, sample_rsa2048},
    {&scheme_rsa3072, "pss", kb_rsa3072_psa, &kb_sha256_psa, sample_rsa3072},
    {&scheme_rsa2048, "pkcs1", kb_rsa2048_pkcs1_psa, &kb_sha256_psa, sample_rsa2048_pkcs1},
    {&scheme_rsa3072, "pkcs1", kb_rsa3072_pkcs1_psa, &kb_sha256_psa, sample_rsa3072_pkcs1},
};
static const struct signing *const p256 = &signings[0], *const p384 = &signings[1];

static void assert_no_key_is_left(void)
{
    mbedtls_psa_stats_t slots;
    mbedtls_psa_get_stats(&slots);
    assert_int_equal(slots.volatile_slots, 0);
}

TEST(hashes_agree_with_openssl_in_any_two_pieces)
{
    uint64_t seed = 1;
    uint8_t message[300];
    seeded_fill(&seed, message, sizeof message);
    for (size_t i = 0; i < KB_COUNT(hashes); i++) {
        const struct kb_hash *hash = hashes[i].engine;
        for (uint32_t size = 0; size <= sizeof message; size++) {
            struct kb_hash_state state;
            uint8_t digest[KB_DIGEST_MAX];
            size_t cut = seeded_below(&seed, size + 1);
            hash->start(&state);
            hash->update(&state, message, cut);
            hash->update(&state, message + cut, size - cut);
            hash->finish(&state, digest);
            struct bytes expected = hash_bytes(hashes[i].reference, (struct bytes){message, size});
            assert_int_equal(hash->size, expected.size);
            assert_memory_equal(digest, expected.data, expected.size);
        }
    }
}

TEST(any_change_to_a_claim_is_refused)
{
    static struct sample sample;
    for (const struct signing *row = signings; row < signings + KB_COUNT(signings); row++) {
        if (!row->make)
            continue;
        row->make(&sample, 1);
        struct kb_claim claim = sample_claim(&sample, false);
        uint8_t *parts[] = {sample.key, sample.message, sample.signature};
        size_t *sizes[] = {&claim.key_size, &claim.message_size, &claim.signature_size};
        for (size_t i = 0; i < KB_COUNT(parts); i++) {
            assert_int_equal(row->engine(&claim), KB_ACCEPT);
            parts[i][9] ^= 4;
            assert_int_not_equal(row->engine(&claim), KB_ACCEPT);
            parts[i][9] ^= 4;
            *sizes[i] -= 1;
            assert_int_not_equal(row->engine(&claim), KB_ACCEPT);
            *sizes[i] += 1;
        }
        memset(sample.key, 0xff, sample.key_size);
        assert_int_not_equal(row->engine(&claim), KB_ACCEPT);
    }
    assert_no_key_is_left();
}

static struct kb_key engine_key(const struct key *key, const struct signing *signing)
{
    struct kb_key trusted = view_trusted_key(key, scheme_mode(key->scheme, signing->mode));
    trusted.verify = signing->engine;
    trusted.hash = signing->hash;
    return trusted;
}

static bool authentic(struct bytes content, const struct kb_key *key)
{
    struct kb_image image;
    calls = 0;
    return view_open(&image, content) == KB_OK &&
           kb_authenticate(&image, &(struct kb_trust){.keys = key, .key_count = 1}) == KB_OK &&
           image.verdict == KB_ACCEPT;
}

/* A header and a payload that takes several calls to hash. */
static struct buffer signed_part(void)
{
    static const uint8_t payload[10000];
    const struct kb_header header = {
        .magic = KB_IMAGE_MAGIC, .header_size = sizeof header, .payload_size = sizeof payload};
    struct buffer image = {0};
    buffer_append(&image, (struct bytes){(const uint8_t *)&header, sizeof header});
    buffer_append(&image, (struct bytes){payload, sizeof payload});
    return image;
}

static struct bytes image_with(const struct kb_key *key, struct bytes digest,
                               struct bytes signature)
{
    struct buffer image = signed_part();
    struct buffer records = {0};
    tlv_append(&records, digest.size == 32 ? KB_TLV_SHA256 : KB_TLV_SHA384, digest);
    tlv_append(&records, KB_TLV_KEY_HASH, (struct bytes){key->name, key->hash->size});
    tlv_append(&records, key->signature_type, signature);
    buffer_append(&image, tlv_area(KB_UNPROTECTED_MAGIC, &records));
    return buffer_bytes(&image);
}

static struct key new_key(const struct scheme *scheme)
{
    return key_from_der("a new key", scheme->generate(scheme));
}

TEST(an_image_is_refused_whichever_call_fails)
{
    for (const struct signing *row = p256; row <= p384 + 1; row++) {
        struct key key = new_key(row->scheme);
        struct kb_key trusted = engine_key(&key, row);
        struct buffer covered = signed_part();
        struct bytes digest = hash_bytes(row->scheme->modes->hash, buffer_bytes(&covered));
        struct bytes image = image_with(&trusted, digest, row->scheme->sign(&key, digest));

        assert_true(authentic(image, &trusted));
        assert_true(calls >= 9);
        for (failing_call = calls; failing_call; failing_call--)
            assert_false(authentic(image, &trusted));
        assert_true(authentic(image, &trusted));
    }
    assert_no_key_is_left();
}

/* With x the key's first coordinate, (x, x) is a valid ECDSA signature for a digest of zero. */
TEST(a_failed_hash_admits_no_forgery)
{
    static const uint8_t zeros[KB_P256_WIDTH];
    struct key key = new_key(p256->scheme);
    struct kb_key trusted = engine_key(&key, p256);
    struct buffer raw = {0};
    buffer_append(&raw, (struct bytes){key.public_key.data, KB_P256_WIDTH});
    buffer_append(&raw, (struct bytes){key.public_key.data, KB_P256_WIDTH});
    struct bytes forged = buffer_bytes(&raw);

    const struct kb_claim claim = {
        key.public_key.data, key.public_key.size, zeros, sizeof zeros,
        forged.data,         forged.size,         NULL,
    };
    assert_int_equal(kb_p256_psa(&claim), KB_ACCEPT);

    struct bytes image = image_with(&trusted, (struct bytes){zeros, sizeof zeros},
                                    p256->scheme->import_signature(&key, forged));
    assert_false(authentic(image, &trusted));
    for (failing_call = calls; failing_call; failing_call--)
        assert_false(authentic(image, &trusted));
}

static const char *imgtool_file(const char *name)
{
    return text_of("%s/%s", vectors_path("imgtool"), name);
}

TEST(imgtool_images_get_the_verdicts_of_the_software)
{
    struct vectors rows;
    size_t accepted = 0;
    size_t refused = 0;
    for (vectors_open(&rows, "imgtool/cases.tsv"); vectors_next(&rows);) {
        struct key key = key_load(imgtool_file(vectors_text(&rows, "public_key")), NULL);
        struct bytes image = file_read(imgtool_file(vectors_text(&rows, "file")), 1 << 24);
        for (const struct signing *row = signings; row < signings + KB_COUNT(signings); row++) {
            if (row->scheme != key.scheme)
                continue;
            struct kb_key software = view_trusted_key(&key, scheme_mode(key.scheme, row->mode));
            struct kb_key engine = engine_key(&key, row);
            bool valid = authentic(image, &software);
            assert_int_equal(authentic(image, &engine), valid);
            ++*(valid ? &accepted : &refused);
        }
    }
    assert_true(accepted && refused);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hashes_agree_with_openssl_in_any_two_pieces),
        cmocka_unit_test(any_change_to_a_claim_is_refused),
        cmocka_unit_test(an_image_is_refused_whichever_call_fails),
        cmocka_unit_test(a_failed_hash_admits_no_forgery),
        cmocka_unit_test(imgtool_images_get_the_verdicts_of_the_software),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    mbedtls_psa_crypto_free();
    return failures;
}
