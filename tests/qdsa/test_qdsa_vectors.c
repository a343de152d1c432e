/* qdsv's own outputs, through its five functions, on the host and on every core. */
#include <stdlib.h>

#include "crypto/qdsa/hash.h"
#include "keelboot/qdsv.h"
#include "support/cores.h"
#include "support/vectors.h"

enum { HOST = CORE_COUNT, ARGUMENTS_MAX = 4, BUFFER_MAX = 64 };
enum function { VERIFY, KEYPAIR, SIGN, DH_KEYGEN, DH_EXCHANGE };

static const struct {
    const char *name;
    size_t output_count;
} functions[] = {
    [VERIFY] = {"qdsa_verify", 0},
    [KEYPAIR] = {"qdsa_keypair", 2},
    [SIGN] = {"qdsa_sign", 1},
    [DH_KEYGEN] = {"qdsa_dh_keygen", 1},
    [DH_EXCHANGE] = {"qdsa_dh_exchange", 1},
};

static struct emulator *emulators[CORE_COUNT];

static int call_on_host(enum function function, uint8_t buffers[][BUFFER_MAX])
{
    switch (function) {
    case VERIFY:
        return qdsa_verify(buffers[0], buffers[1], buffers[2]);
    case KEYPAIR:
        return qdsa_keypair(buffers[0], buffers[1], buffers[2]);
    case SIGN:
        return qdsa_sign(buffers[0], buffers[1], buffers[2], buffers[3]);
    case DH_KEYGEN:
        return qdsa_dh_keygen(buffers[0], buffers[1]);
    default:
        return qdsa_dh_exchange(buffers[0], buffers[1], buffers[2]);
    }
}

static int call_on_core(struct emulator *emulator, enum function function,
                        uint8_t buffers[][BUFFER_MAX])
{
    uint32_t addresses[EMULATOR_ARGUMENTS_MAX] = {0};
    emulator_free_buffers(emulator);
    for (size_t i = 0; i < ARGUMENTS_MAX; i++) {
        addresses[i] = emulator_buffer(emulator, NULL, BUFFER_MAX + 1) + 1;
        emulator_write(emulator, addresses[i], buffers[i], BUFFER_MAX);
    }
    struct call call = emulator_call(emulator, functions[function].name, addresses);
    for (size_t i = 0; i < ARGUMENTS_MAX; i++)
        emulator_read(emulator, addresses[i], buffers[i], BUFFER_MAX);
    return (int)call.result;
}

/* The arguments are columns of the row; those of outputs give what is expected. */
static int check(size_t core, enum function function, struct vectors *row,
                 const char *const columns[ARGUMENTS_MAX])
{
    uint8_t buffers[ARGUMENTS_MAX][BUFFER_MAX] = {0};
    for (size_t i = functions[function].output_count; i < ARGUMENTS_MAX && columns[i]; i++) {
        struct vector_bytes input = vectors_bytes(row, columns[i]);
        assert_in_range(input.size, 32, BUFFER_MAX);
        memcpy(buffers[i], input.bytes, input.size);
    }
    int result = core == HOST ? call_on_host(function, buffers)
                              : call_on_core(emulators[core], function, buffers);
    for (size_t i = 0; i < functions[function].output_count; i++) {
        struct vector_bytes expected = vectors_bytes(row, columns[i]);
        assert_memory_equal(buffers[i], expected.bytes, expected.size);
    }
    return result;
}

#define CHECK(core, function, row, ...)                                                            \
    check(core, function, row, (const char *const[ARGUMENTS_MAX]){__VA_ARGS__})

/* Emulation is slow, so a core takes only every so many rows, unless KEELBOOT_THOROUGH is set. */
static bool takes_row(size_t core, const struct vectors *row, size_t stride)
{
    return core == HOST || getenv("KEELBOOT_THOROUGH") || row->row_count % stride == core + 1;
}

TEST(hashes_match)
{
    struct vectors row;
    for (vectors_open(&row, "qdsa/hash.tsv"); vectors_next(&row);) {
        struct vector_bytes message = vectors_bytes(&row, "message");
        const uint8_t *expected = vectors_bytes(&row, "digest").bytes;
        const size_t split = message.size ? row.row_count % message.size : 0;
        struct kb_qdsa_sponge sponge;
        kb_qdsa_hash_start(&sponge);
        kb_qdsa_hash_update(&sponge, message.bytes, split);
        kb_qdsa_hash_update(&sponge, message.bytes + split, message.size - split);
        assert_memory_equal(kb_qdsa_hash_close(&sponge), expected, KB_QDSA_HASH_SIZE);
    }
}

TEST(the_image_hash_is_the_first_half_on_every_core)
{
    for (size_t core = 0; core < CORE_COUNT; core++) {
        struct vectors row;
        struct emulator *emulator = core_open_bench(core_names[core], "bobjr-fast");
        emulator_require_alignment(emulator);
        for (vectors_open(&row, "qdsa/hash.tsv"); vectors_next(&row);) {
            struct vector_bytes message = vectors_bytes(&row, "message");
            for (uint32_t skew = 0; skew < 2; skew++) {
                uint8_t digest[32];
                core_hash(emulator, message.bytes, message.size, skew, digest, sizeof digest);
                assert_memory_equal(digest, vectors_bytes(&row, "digest").bytes, sizeof digest);
            }
        }
        emulator_close(emulator);
    }
}

static void check_verdicts(const char *file)
{
    struct vectors row;
    for (vectors_open(&row, file); vectors_next(&row);)
        for (size_t core = 0; core <= HOST; core++)
            if (takes_row(core, &row, 32))
                assert_int_equal(CHECK(core, VERIFY, &row, "signature", "public_key", "message"),
                                 strcmp(vectors_text(&row, "expected"), "accept") != 0);
}

TEST(verdicts_match)
{
    check_verdicts("qdsa/verify.tsv");
}

TEST(what_qdsv_wrongly_accepts_is_refused)
{
    check_verdicts("qdsa/verify-strict.tsv");
}

TEST(key_pairs_and_signatures_match)
{
    struct vectors row;
    for (vectors_open(&row, "qdsa/sign.tsv"); vectors_next(&row);) {
        for (size_t core = 0; core <= HOST; core++) {
            if (!takes_row(core, &row, 64))
                continue;
            assert_false(CHECK(core, KEYPAIR, &row, "public_key", "secret_key", "seed"));
            assert_false(
                CHECK(core, SIGN, &row, "signature", "message", "public_key", "secret_key"));
        }
    }
}

TEST(exchanges_match)
{
    struct vectors row;
    for (vectors_open(&row, "qdsa/dh.tsv"); vectors_next(&row);) {
        for (size_t core = 0; core <= HOST; core++) {
            if (!takes_row(core, &row, 64))
                continue;
            assert_false(CHECK(core, DH_KEYGEN, &row, "public_a", "secret_a"));
            assert_false(CHECK(core, DH_KEYGEN, &row, "public_b", "secret_b"));
            assert_false(CHECK(core, DH_EXCHANGE, &row, "shared", "public_b", "secret_a"));
            assert_false(CHECK(core, DH_EXCHANGE, &row, "shared", "public_a", "secret_b"));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hashes_match),
        cmocka_unit_test(the_image_hash_is_the_first_half_on_every_core),
        cmocka_unit_test(verdicts_match),
        cmocka_unit_test(what_qdsv_wrongly_accepts_is_refused),
        cmocka_unit_test(key_pairs_and_signatures_match),
        cmocka_unit_test(exchanges_match),
    };
    for (size_t core = 0; core < CORE_COUNT; core++)
        emulators[core] = core_open_kernels(core_names[core]);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    for (size_t core = 0; core < CORE_COUNT; core++)
        emulator_close(emulators[core]);
    return failed;
}
