/* Each kernel against its portable twin, from states that no short message would reach. */
#include "crypto/blake2s/blake2s.h"
#include "crypto/chaskey/chaskey.h"
#include "crypto/poly1305/poly1305.h"
#include "crypto/sha2/internal.h"
#include "streams.h"

enum { CASES = 48, BLOCKS_MAX = 4 };

struct kernel {
    const char *name;
    void (*twin)(void *state, const uint8_t *blocks, size_t count);
    void (*constrain)(void *state, uint64_t *seed);
    uint32_t top; /* the fourth argument */
};

static void constrain_poly1305(void *state, uint64_t *seed)
{
    struct kb_poly1305_state *poly = state;
    poly->sum[4] = seeded_below(seed, 6);
    for (size_t i = 0; i < 4; i++)
        poly->r[i] &= i ? 0x0ffffffc : 0x0fffffff;
}

static void poly1305_whole(void *state, const uint8_t *blocks, size_t count)
{
    kb_poly1305_blocks(state, blocks, count, 1);
    assert_in_range(((struct kb_poly1305_state *)state)->sum[4], 0, 5);
}

static void poly1305_padded(void *state, const uint8_t *blocks, size_t count)
{
    kb_poly1305_blocks(state, blocks, count, 0);
}

static void sha256_buffer(void *state, const uint8_t *blocks, size_t count)
{
    (void)blocks, (void)count;
    kb_sha256_buffer(state);
}

static void sha512_buffer(void *state, const uint8_t *blocks, size_t count)
{
    (void)blocks, (void)count;
    kb_sha512_buffer(state);
}

static const struct kernel kernels[] = {
    {"kb_sha256_blocks", kb_sha256_blocks, NULL, 0},
    {"kb_sha256_blocks_compact", kb_sha256_blocks_compact, NULL, 0},
    {"kb_sha512_blocks", kb_sha512_blocks, NULL, 0},
    {"kb_sha512_blocks_compact", kb_sha512_blocks_compact, NULL, 0},
    {"kb_sha256_buffer", sha256_buffer, NULL, 0},
    {"kb_sha512_buffer", sha512_buffer, NULL, 0},
    {"kb_blake2s_blocks", kb_blake2s_blocks, NULL, 0},
    {"kb_chaskey12_blocks", kb_chaskey12_blocks, NULL, 0},
    {"kb_poly1305_blocks", poly1305_whole, constrain_poly1305, 1},
    {"kb_poly1305_blocks", poly1305_padded, constrain_poly1305, 0},
};

static bool matches_twin(struct emulator *emulator, const struct kernel *kernel, uint64_t *seed)
{
    struct kb_hash_state state, result;
    uint8_t blocks[BLOCKS_MAX * KB_SHA512_BLOCK_SIZE + 3];
    uint32_t count = 1 + seeded_below(seed, BLOCKS_MAX);
    uint32_t skew = seeded_below(seed, 4);

    fill_message(seed, (uint8_t *)&state, sizeof state);
    fill_message(seed, blocks, sizeof blocks);
    if (kernel->constrain)
        kernel->constrain(&state, seed);

    emulator_free_buffers(emulator);
    uint32_t state_at = emulator_buffer(emulator, &state, sizeof state);
    uint32_t blocks_at = emulator_buffer(emulator, blocks, sizeof blocks);
    EMULATOR_CALL(emulator, kernel->name, state_at, blocks_at + skew, count, kernel->top);
    emulator_read(emulator, state_at, &result, sizeof result);
    kernel->twin(&state, blocks + skew, count);
    return memcmp(&state, &result, sizeof state) == 0;
}

TEST(kernels_match_their_twins)
{
    uint64_t seed = 3;
    for (size_t core = 0; core < CORE_COUNT; core++) {
        struct emulator *emulator =
            with_core_alignment(core_names[core], core_open_kernels(core_names[core]));
        for (size_t i = 0; i < KB_COUNT(kernels); i++) {
            size_t cases = kernels[i].constrain ? 10 * CASES : CASES;
            while (cases--)
                if (!matches_twin(emulator, &kernels[i], &seed))
                    fail_msg("%s differs on %s", kernels[i].name, core_names[core]);
        }
        emulator_close(emulator);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(kernels_match_their_twins)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
