#include <openssl/bn.h>
#include <openssl/evp.h>

#include "crypto/ed25519/internal.h"
#include "crypto/inverse/inverse.h"
#include "samples/sample.h"
#include "support/cores.h"
#include "support/vectors.h"

enum { SIZE = 32, VARIANTS = 3, PREPARED = 1 };
enum where { HOST, EVERYWHERE };

static const struct {
    const char *program;
    kb_verifier *plain, *challenged;
} variants[VARIANTS] = {
    {"ed25519-fast", kb_ed25519_fast, kb_ed25519_fast_challenged},
    {"ed25519-prepared", kb_ed25519_prepared, kb_ed25519_prepared_challenged},
    {"ed25519-small", kb_ed25519_small, kb_ed25519_small_challenged},
};

static struct emulator *emulators[CORE_COUNT][VARIANTS];
static struct sample sample;

/* The claim with the key that the variant takes. A key that cannot be prepared leaves a blank. */
static struct kb_claim claim_for(unsigned variant, struct kb_claim claim)
{
    static _Alignas(4) uint8_t key[KB_ED25519_PREPARED_SIZE];

    memset(key, 0, sizeof key);
    if (variant == PREPARED)
        claim.key_size = kb_ed25519_prepare(key, claim.key) ? sizeof key : 0;
    else
        memcpy(key, claim.key, claim.key_size);
    claim.key = key;
    return claim;
}

static void expect(bool valid, struct kb_claim raw, enum where where)
{
    for (unsigned variant = 0; variant < VARIANTS; variant++) {
        const struct kb_claim claim = claim_for(variant, raw);
        assert_int_equal(variants[variant].plain(&claim) == KB_ACCEPT, valid);
        for (unsigned core = 0; where == EVERYWHERE && emulators[0][0] && core < CORE_COUNT; core++)
            assert_int_equal(core_verify(emulators[core][variant], &claim), valid);
    }
}

static bool openssl_accepts(struct kb_claim claim)
{
    EVP_PKEY *key = EVP_PKEY_new_raw_public_key(EVP_PKEY_ED25519, NULL, claim.key, SIZE);
    EVP_MD_CTX *verifier = EVP_MD_CTX_new();
    assert_true(EVP_DigestVerifyInit(verifier, NULL, NULL, NULL, key));
    int result = EVP_DigestVerify(verifier, claim.signature, claim.signature_size, claim.message,
                                  claim.message_size);
    EVP_MD_CTX_free(verifier);
    EVP_PKEY_free(key);
    return result == 1;
}

static struct kb_claim raw_claim(void)
{
    return sample_claim(&sample, false);
}

/* A signer that takes any nonce, challenge and torsion. Its secret is SECRET. */
enum { SECRET = 0x5ec4e7 };

static struct kb_edwards_point decode(uint8_t low_byte, uint8_t other_bytes, bool *valid)
{
    uint8_t key[SIZE];
    struct kb_edwards_point point;
    memset(key, other_bytes, SIZE);
    key[0] = low_byte;
    *valid = kb_edwards_decode_key(&point, &(struct kb_claim){.key = key});
    return point;
}

static void add_multiple(struct kb_edwards_point *sum, struct kb_edwards_point point,
                         const uint32_t scalar[KB_SCALAR_WORDS])
{
    for (unsigned bit = 0; bit < 256; bit++, kb_edwards_double(&point, KB_BY_SQUARING)) {
        struct kb_edwards_fraction fraction;
        if (scalar[bit / 32] >> bit % 32 & 1) {
            kb_edwards_to_fraction(&fraction, &point);
            kb_edwards_add(sum, &fraction.addend, false, fraction.denominator);
        }
    }
}

/* Encodes multiple B + eighths T, where T has order 8: it is L times the point with y = 3. */
static void encode(uint8_t encoding[SIZE], uint32_t multiple, uint32_t eighths)
{
    struct kb_edwards_point sum, torsion;
    bool valid;

    kb_edwards_set_neutral(&torsion);
    sum = torsion;
    add_multiple(&torsion, decode(3, 0, &valid), kb_ed25519_order);
    assert_true(valid);
    add_multiple(&sum, torsion, (const uint32_t[KB_SCALAR_WORDS]){eighths});
    add_multiple(&sum, decode(0x58, 0x66, &valid), (const uint32_t[KB_SCALAR_WORDS]){multiple});

    kb_inverse(sum.g, sum.g, kb_field_prime, KB_FIELD_WORDS);
    kb_inverse(sum.f, sum.f, kb_field_prime, KB_FIELD_WORDS);
    kb_field_multiply(sum.e, sum.e, sum.g);
    kb_field_multiply(sum.h, sum.h, sum.f);
    kb_field_canonicalize(sum.e);
    kb_field_canonicalize(sum.h);
    memcpy(encoding, sum.h, SIZE);
    encoding[SIZE - 1] |= (uint8_t)(sum.e[0] << 7);
}

static BIGNUM *order(void)
{
    return BN_lebin2bn((const uint8_t *)kb_ed25519_order, SIZE, NULL);
}

/* S = nonce + k secret. */
static void respond(const uint8_t challenge[KB_ED25519_CHALLENGE_SIZE], uint32_t nonce,
                    uint32_t secret)
{
    BIGNUM *s = BN_lebin2bn(challenge, KB_ED25519_CHALLENGE_SIZE, NULL), *modulus = order();
    BN_CTX *context = BN_CTX_new();

    BN_mul_word(s, secret);
    BN_add_word(s, nonce);
    BN_nnmod(s, s, modulus, context);
    BN_bn2lebinpad(s, sample.signature + SIZE, SIZE);
    BN_CTX_free(context);
    BN_free(modulus);
    BN_free(s);
}

/* Completes the sample's signature for the key and the R that it has. */
static void sign(uint32_t nonce, uint32_t secret)
{
    uint8_t input[2 * SIZE + sizeof sample.message], challenge[KB_ED25519_CHALLENGE_SIZE];

    memcpy(input, sample.signature, SIZE);
    memcpy(input + SIZE, sample.key, SIZE);
    memcpy(input + 2 * SIZE, sample.message, sizeof sample.message);
    assert_true(EVP_Digest(input, sizeof input, challenge, NULL, EVP_sha512(), NULL));
    respond(challenge, nonce, secret);
}

TEST(standard_vectors_get_their_verdicts)
{
    struct vectors rows;

    vectors_open(&rows, "standards/ed25519.tsv");
    while (vectors_next(&rows)) {
        struct vector_bytes key = vectors_bytes(&rows, "public_key");
        struct vector_bytes message = vectors_bytes(&rows, "message");
        struct vector_bytes signature = vectors_bytes(&rows, "signature");
        expect(strcmp(vectors_text(&rows, "expected"), "accept") == 0,
               (struct kb_claim){key.bytes, key.size, message.bytes, message.size, signature.bytes,
                                 signature.size, NULL},
               rows.row_count % 20 == 1 ? EVERYWHERE : HOST);
    }
}

TEST(openssl_signatures_hold_until_a_bit_flips)
{
    for (uint64_t seed = 0; seed < 16; seed++) {
        uint8_t *const parts[] = {sample.key, sample.message, sample.signature,
                                  sample.signature + SIZE};
        uint64_t noise = seed;
        sample_ed25519(&sample, seed);
        expect(true, raw_claim(), seed == 1 ? EVERYWHERE : HOST);
        parts[seed % 4][seeded_below(&noise, SIZE)] ^= (uint8_t)(1 << seeded_below(&noise, 8));
        assert_false(openssl_accepts(raw_claim()));
        expect(false, raw_claim(), seed == 1 ? EVERYWHERE : HOST);
    }
}

TEST(s_at_or_above_the_order_is_refused)
{
    BIGNUM *modulus = order();

    sample_ed25519(&sample, 1);
    BIGNUM *s = BN_lebin2bn(sample.signature + SIZE, SIZE, NULL);
    while (BN_add(s, s, modulus) && BN_bn2lebinpad(s, sample.signature + SIZE, SIZE) == SIZE)
        expect(false, raw_claim(), BN_num_bits(s) == 253 ? EVERYWHERE : HOST);
    BN_free(s);
    BN_free(modulus);
}

/* Each signature would hold if the cofactor were cleared. One in eight holds without. */
TEST(torsion_in_the_key_or_in_r_gets_the_verdict_of_openssl)
{
    sample_ed25519(&sample, 1);
    for (uint32_t round = 0; round < 24; round++) {
        const bool valid = round < 16; /* needs a key whose torsion has order 8 */
        encode(sample.key, SECRET, valid ? 2 * round + 1 : round % 2 * round);
        encode(sample.signature, 77, 1 + round % 7);
        do {
            sample.message[0]++;
            sign(77, SECRET);
        } while (openssl_accepts(raw_claim()) != valid);
        expect(valid, raw_claim(), HOST);
    }
}

TEST(keys_of_small_order_are_refused)
{
    sample_ed25519(&sample, 1);
    encode(sample.signature, 77, 0);
    for (uint32_t eighths = 0; eighths < 8; eighths++) {
        encode(sample.key, 0, eighths);
        do {
            sample.message[0]++;
            sign(77, 0);
        } while (!openssl_accepts(raw_claim()));
        expect(false, raw_claim(), eighths == 1 ? EVERYWHERE : HOST);
        sample.key[SIZE - 1] ^= 0x80; /* for x = 0, an encoding that is not canonical */
        expect(false, raw_claim(), HOST);
    }
}

static void expect_challenged(bool valid, const uint8_t challenge[KB_ED25519_CHALLENGE_SIZE])
{
    for (unsigned variant = 0; variant < VARIANTS; variant++) {
        struct kb_claim claim = claim_for(variant, raw_claim());
        claim.message = challenge;
        claim.message_size = KB_ED25519_CHALLENGE_SIZE;
        assert_int_equal(variants[variant].challenged(&claim) == KB_ACCEPT, valid);
        claim.message_size--;
        assert_int_not_equal(variants[variant].challenged(&claim), KB_ACCEPT);
    }
}

/* With k = 1 and S = 0 the equation is R = -A, which takes no secret. */
TEST(a_key_must_be_the_canonical_encoding_of_a_point)
{
    static const uint8_t one[KB_ED25519_CHALLENGE_SIZE] = {1};
    unsigned points = 0;

    sample_ed25519(&sample, 1);
    memset(sample.signature, 0, sample.signature_size);
    sample.signature[SIZE - 1] = 0x80;
    for (uint8_t y = 2; y < 19; y++) {
        memset(sample.key, 0, SIZE);
        sample.key[0] = sample.signature[0] = y;
        const bool on_curve = kb_ed25519_prepare(sample.prepared, sample.key);
        expect_challenged(on_curve, one);
        points += on_curve;

        memcpy(sample.key, kb_field_prime, SIZE);
        sample.key[0] += y;
        expect_challenged(false, one);
    }
    assert_int_equal(points, 10);
}

TEST(the_neutral_r_holds_in_its_canonical_encoding_alone)
{
    sample_ed25519(&sample, 1);
    encode(sample.key, SECRET, 0);
    encode(sample.signature, 0, 0);
    sign(0, SECRET);
    assert_true(openssl_accepts(raw_claim()));
    expect(true, raw_claim(), HOST);

    sample.signature[SIZE - 1] ^= 0x80; /* x = -0 */
    sign(0, SECRET);
    expect(false, raw_claim(), HOST);

    memcpy(sample.signature, kb_field_prime, SIZE); /* y = p + 1 */
    sample.signature[0]++;
    sign(0, SECRET);
    expect(false, raw_claim(), HOST);
}

static void expect_challenge_to_hold(const BIGNUM *k)
{
    uint8_t challenge[KB_ED25519_CHALLENGE_SIZE];

    BN_bn2lebinpad(k, challenge, sizeof challenge);
    respond(challenge, 77, SECRET);
    expect_challenged(true, challenge);
}

/* 2^n and 2^n - 1 for lopsided scalars; 2^n L - 1 for the largest quotients of the reduction. */
TEST(extreme_challenges_hold)
{
    static const int shifts[] = {1, 2, 32, 64, 126, 127, 128, 129, 160, 224, 252, 253, 256};
    BIGNUM *k = BN_new(), *modulus = order();

    sample_ed25519(&sample, 1);
    encode(sample.key, SECRET, 0);
    encode(sample.signature, 77, 0);
    for (unsigned i = 0; i < KB_COUNT(shifts); i++) {
        BN_lshift(k, BN_value_one(), shifts[i]);
        expect_challenge_to_hold(k);
        BN_lshift(k, k, shifts[i]);
        BN_sub_word(k, 1);
        expect_challenge_to_hold(k);
        BN_lshift(k, modulus, shifts[i]);
        BN_sub_word(k, 1);
        expect_challenge_to_hold(k);
    }
    BN_free(k);
    BN_free(modulus);
}

TEST(blank_keys_and_wrong_sizes_verify_nothing)
{
    for (unsigned variant = 0; variant < VARIANTS; variant++) {
        sample_ed25519(&sample, 1);
        const struct kb_claim good = sample_claim(&sample, variant == PREPARED);
        struct kb_claim bad[] = {good, good, good, good};
        bad[0].key_size--;
        bad[1].key_size++;
        bad[2].signature_size--;
        bad[3].signature_size++;
        for (unsigned i = 0; i < KB_COUNT(bad); i++)
            assert_int_not_equal(variants[variant].plain(&bad[i]), KB_ACCEPT);

        for (int blanks = 0; blanks < 4; blanks++) {
            memset(sample.key, -(blanks % 2), SIZE);
            memset(sample.prepared, -(blanks % 2), sample.prepared_size);
            memset(sample.signature, -(blanks / 2), sample.signature_size);
            assert_int_not_equal(variants[variant].plain(&good), KB_ACCEPT);
        }
    }
}

TEST(a_prepared_key_needs_both_its_tags)
{
    const size_t offsets[] = {3, KB_ED25519_PREPARED_SIZE - 1};

    for (unsigned i = 0; i < KB_COUNT(offsets); i++) {
        sample_ed25519(&sample, 1);
        const struct kb_claim claim = sample_claim(&sample, true);
        sample.prepared[offsets[i]]++;
        assert_int_not_equal(kb_ed25519_prepared(&claim), KB_ACCEPT);
    }
}

static unsigned feedings;

static void feed(void)
{
    feedings++;
}

TEST(every_variant_feeds_the_watchdog)
{
    sample_ed25519(&sample, 1);
    for (unsigned variant = 0; variant < VARIANTS; variant++) {
        struct kb_claim claim = sample_claim(&sample, variant == PREPARED);
        claim.keep_alive = feed;
        feedings = 0;
        assert_int_equal(variants[variant].plain(&claim), KB_ACCEPT);
        assert_true(feedings >= 20);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(standard_vectors_get_their_verdicts),
        cmocka_unit_test(openssl_signatures_hold_until_a_bit_flips),
        cmocka_unit_test(s_at_or_above_the_order_is_refused),
        cmocka_unit_test(torsion_in_the_key_or_in_r_gets_the_verdict_of_openssl),
        cmocka_unit_test(keys_of_small_order_are_refused),
        cmocka_unit_test(a_key_must_be_the_canonical_encoding_of_a_point),
        cmocka_unit_test(the_neutral_r_holds_in_its_canonical_encoding_alone),
        cmocka_unit_test(extreme_challenges_hold),
        cmocka_unit_test(blank_keys_and_wrong_sizes_verify_nothing),
        cmocka_unit_test(a_prepared_key_needs_both_its_tags),
        cmocka_unit_test(every_variant_feeds_the_watchdog),
    };

    for (unsigned i = 0; cores_are_built() && i < CORE_COUNT * VARIANTS; i++)
        emulators[i / VARIANTS][i % VARIANTS] =
            core_open_bench(core_names[i / VARIANTS], variants[i % VARIANTS].program);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    for (unsigned i = 0; cores_are_built() && i < CORE_COUNT * VARIANTS; i++)
        emulator_close(emulators[i / VARIANTS][i % VARIANTS]);
    return failures;
}
