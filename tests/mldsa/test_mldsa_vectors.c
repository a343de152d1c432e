/* NIST's known answers. */
#include <stdlib.h>

#include "levels.h"
#include "support/vectors.h"

enum { M4 = 2 }; /* in core_names */

static struct bytes cell(struct vectors *vectors, const char *column)
{
    struct vector_bytes cell = vectors_bytes(vectors, column);
    return (struct bytes){cell.bytes, cell.size};
}

static const struct kb_mldsa_set *set_of(const struct vectors *vectors)
{
    for (EACH_LEVEL(level))
        if (strcmp(level->title, vectors_text(vectors, "parameter_set")) == 0)
            return level->set;
    abort();
}

static void open_level(struct vectors *vectors, const struct level *level)
{
    vectors_open(vectors, text_of("standards/%s.tsv", level->name));
}

static struct kb_claim claim_of(struct vectors *vectors)
{
    struct bytes key = cell(vectors, "public_key");
    struct bytes message = cell(vectors, "message");
    struct bytes signature = cell(vectors, "signature");
    return (struct kb_claim){
        key.data, key.size, message.data, message.size, signature.data, signature.size, NULL,
    };
}

static bool is_valid(const struct vectors *vectors)
{
    return strcmp(vectors_text(vectors, "expected"), "accept") == 0;
}

TEST(verification_on_the_host)
{
    for (EACH_LEVEL(level)) {
        struct vectors vectors;
        for (open_level(&vectors, level); vectors_next(&vectors);)
            expect(level, claim_of(&vectors), cell(&vectors, "context"), is_valid(&vectors));
    }
}

static bool core_verify_in(struct emulator *core, const char *function, struct kb_claim claim,
                           struct bytes context)
{
    emulator_free_buffers(core);
    const uint32_t fields[] = {
        emulator_buffer(core, claim.key, claim.key_size),
        (uint32_t)claim.key_size,
        emulator_buffer(core, claim.message, claim.message_size),
        (uint32_t)claim.message_size,
        emulator_buffer(core, claim.signature, claim.signature_size),
        (uint32_t)claim.signature_size,
        0,
    };
    struct call call =
        EMULATOR_CALL(core, function, emulator_buffer(core, fields, sizeof fields),
                      emulator_buffer(core, context.data, context.size), (uint32_t)context.size);
    return call.result == KB_ACCEPT;
}

/* The rows are dealt out to the cores. The slower variants take the first valid ones: one for each
 * core at the lowest level, and one for the Cortex-M4 at the others. */
TEST(verification_on_every_core)
{
    static const char *const variant_names[] = {"small", "fast", "prepared"};
    (void)vectors_path("standards");
    struct emulator *cores[CORE_COUNT];
    for (size_t i = 0; i < CORE_COUNT; i++)
        cores[i] = core_open_kernels(core_names[i]);

    size_t turn = 0;
    for (EACH_LEVEL(level)) {
        const size_t share = level == levels ? CORE_COUNT : 1;
        size_t valid = 0;
        struct vectors vectors;
        for (open_level(&vectors, level); vectors_next(&vectors);) {
            enum variant variant = PREPARED;
            size_t core = turn++ % CORE_COUNT;
            if (is_valid(&vectors) && valid < 2 * share) {
                variant = valid < share ? FAST : SMALL;
                core = level == levels ? valid % CORE_COUNT : M4;
                valid++;
            }
            const char *function = text_of("kb_%s_%s_in", level->name, variant_names[variant]);
            struct kb_claim claim = claim_for(level, variant, claim_of(&vectors));
            assert_int_equal(
                core_verify_in(cores[core], function, claim, cell(&vectors, "context")),
                is_valid(&vectors));
        }
    }
    for (size_t i = 0; i < CORE_COUNT; i++)
        emulator_close(cores[i]);
}

TEST(key_generation)
{
    struct vectors vectors;
    for (vectors_open(&vectors, "standards/mldsa-keygen.tsv"); vectors_next(&vectors);) {
        const struct kb_mldsa_set *set = set_of(&vectors);
        uint8_t key[KB_MLDSA87_KEY_SIZE];
        uint8_t secret[MLDSA_SECRET_MAX];
        mldsa_generate(set, cell(&vectors, "seed").data, key, secret);
        assert_true(bytes_equal((struct bytes){key, set->key_size}, cell(&vectors, "public_key")));
    }
}

TEST(deterministic_signing)
{
    static const uint8_t zeros[MLDSA_RANDOM_SIZE];
    struct vectors vectors;
    for (vectors_open(&vectors, "standards/mldsa-siggen.tsv"); vectors_next(&vectors);) {
        const struct kb_mldsa_set *set = set_of(&vectors);
        struct bytes secret = cell(&vectors, "secret_key");
        assert_int_equal(secret.size, mldsa_secret_size(set));

        uint8_t key[KB_MLDSA87_KEY_SIZE];
        assert_true(mldsa_public_key(set, secret.data, key));
        assert_true(bytes_equal((struct bytes){key, set->key_size}, cell(&vectors, "public_key")));

        uint8_t signature[KB_MLDSA87_SIGNATURE_SIZE];
        assert_true(mldsa_sign(set, secret.data, cell(&vectors, "message"),
                               cell(&vectors, "context"), zeros, signature));
        assert_true(bytes_equal((struct bytes){signature, set->signature_size},
                                cell(&vectors, "signature")));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(verification_on_the_host),
        cmocka_unit_test(verification_on_every_core),
        cmocka_unit_test(key_generation),
        cmocka_unit_test(deterministic_signing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
