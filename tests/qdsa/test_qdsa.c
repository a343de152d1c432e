/* Constructed cases: degenerate points and secrets, sizes, alignment, time and residue. */
#include "crypto/qdsa/kummer.h"
#include "samples/sample.h"
#include "support/cores.h"
#include "support/vectors.h"

static const uint8_t zeros[KB_QDSA_SIGNATURE_SIZE];
static struct sample sample;

static void assert_refused_everywhere(const uint8_t point[32])
{
    uint8_t shared[KB_QDSA_DH_SIZE] = {1};
    struct kb_kummer_point decoded;
    assert_false(kb_kummer_decode(&decoded, point));
    assert_false(kb_qdsa_key_is_valid(point));
    assert_false(kb_qdsa_dh_shared(shared, point, sample.message));
    assert_memory_equal(shared, zeros, sizeof shared);
}

/* Adding one of four nodes only exchanges a point's coordinates in pairs. */
static void encode_plus_node(uint8_t bytes[32], struct kb_kummer_point point, unsigned node)
{
    struct kb_kummer_point moved;
    kb_f127_negate(&point.x[0]);
    for (unsigned i = 0; i < 4; i++)
        moved.x[i] = point.x[i ^ node];
    kb_f127_negate(&moved.x[0]);
    bool has_t = kb_kummer_encode_secret(bytes, &moved);
    bytes[15] &= has_t ? 0xff : 0x7f;
}

TEST(blank_erased_and_nodal_points_do_not_decode)
{
    struct kb_kummer_point neutral = {{{{11}}, {{22}}, {{19}}, {{3}}}};
    uint8_t point[32];
    sample_qdsa(&sample, 1);
    assert_refused_everywhere(zeros);
    assert_refused_everywhere(memset(point, 0xff, sizeof point));
    for (unsigned node = 0; node < 4; node++) {
        encode_plus_node(point, neutral, node);
        assert_refused_everywhere(point);
    }
}

TEST(p_is_not_a_second_encoding_of_zero)
{
    for (size_t half = 0; half < 32; half += 16) {
        struct kb_kummer_point decoded;
        uint8_t point[32] = {[15] = 0x80};
        do
            point[half ^ 16]++;
        while (!kb_kummer_decode(&decoded, point));
        memset(point + half, 0xff, 15);
        point[half + 15] |= 0x7f;
        assert_refused_everywhere(point);
    }
}

TEST(a_key_must_have_the_prime_order)
{
    struct kb_kummer_point key, decoded;
    uint8_t point[32];
    sample_qdsa(&sample, 2);
    assert_true(kb_kummer_decode(&key, sample.key));
    for (unsigned node = 0; node < 4; node++) {
        encode_plus_node(point, key, node);
        assert_true(kb_kummer_decode(&decoded, point));
        assert_int_equal(kb_qdsa_key_is_valid(point), node == 0);
    }

    /* Of the strings that decode, half lie on the twist, and one in 16 of the rest is a key. */
    unsigned valid = 0;
    for (uint64_t seed = 2, points = 0; points < 128;) {
        seeded_fill(&seed, point, sizeof point);
        points += kb_kummer_decode(&decoded, point);
        valid += kb_qdsa_key_is_valid(point);
    }
    assert_in_range(valid, 1, 12);
}

TEST(a_point_with_a_zero_coordinate_is_no_key_and_no_peer)
{
    struct vectors row;
    unsigned seen = 0;
    for (vectors_open(&row, "qdsa/verify-strict.tsv"); vectors_next(&row);) {
        if (strcmp(vectors_text(&row, "note"), "key-first-coordinate-zero") != 0)
            continue;
        const uint8_t *point = vectors_bytes(&row, "public_key").bytes;
        uint8_t shared[KB_QDSA_DH_SIZE];
        struct kb_kummer_point room[2];
        struct kb_kummer_wrapped wrapped;
        assert_true(kb_kummer_decode(room, point));
        assert_false(kb_kummer_decode_wrapped(&wrapped, point, room));
        assert_false(kb_qdsa_key_is_valid(point));
        assert_false(kb_qdsa_dh_shared(shared, point, point));
        seen++;
    }
    assert_true(seen);
}

TEST(a_scalar_of_zero_or_a_foreign_key_gives_nothing)
{
    uint8_t secret[KB_QDSA_SECRET_SIZE] = {1}, out[KB_QDSA_SIGNATURE_SIZE];
    sample_qdsa(&sample, 3);
    for (unsigned multiple = 0; multiple < 2; multiple++) {
        memcpy(secret + 32, multiple ? (const void *)&kb_qdsa_order : zeros, 32);
        assert_false(kb_qdsa_public_key(memset(out, 1, 32), secret));
        assert_memory_equal(out, zeros, 32);
        assert_false(kb_qdsa_dh_shared(memset(out, 1, 32), sample.key, secret + 32));
        assert_memory_equal(out, zeros, 32);
    }
    kb_qdsa_expand(secret, secret);
    assert_false(kb_qdsa_sign(memset(out, 1, sizeof out), sample.message, sample.key, secret));
    assert_memory_equal(out, zeros, sizeof out);
}

static unsigned feedings;

static void feed(void)
{
    feedings++;
}

TEST(sizes_are_checked_and_the_watchdog_is_fed)
{
    sample_qdsa(&sample, 4);
    struct kb_claim claim = sample_claim(&sample, false);
    claim.keep_alive = feed;
    assert_int_equal(kb_qdsa_fast(&claim), KB_ACCEPT);
    assert_true(feedings >= 2 * KB_QDSA_SCALAR_BITS);
    size_t *sizes[] = {&claim.key_size, &claim.message_size, &claim.signature_size};
    for (size_t i = 0; i < KB_COUNT(sizes); i++) {
        const size_t right = *sizes[i];
        for (*sizes[i] = right - 1; *sizes[i] <= right + 1; *sizes[i] += 2)
            assert_int_not_equal(kb_qdsa_fast(&claim), KB_ACCEPT);
        *sizes[i] = right;
    }
}

TEST(every_core_verifies_at_odd_addresses)
{
    for (size_t core = 0; core < CORE_COUNT; core++) {
        struct emulator *emulator = core_open_bench(core_names[core], "qdsa-fast");
        emulator_require_alignment(emulator);
        sample_qdsa(&sample, 5 + core);
        struct kb_claim claim = sample_claim(&sample, false);
        assert_true(core_verify(emulator, &claim));
        sample.message[31] ^= 0x80;
        assert_false(core_verify(emulator, &claim));
        emulator_close(emulator);
    }
}

enum { STACK_SEEN = 2048 };

/* Signs with a seeded key, and copies the top of the stack as it is afterwards. */
static struct call sign_on_core(struct emulator *emulator, uint64_t seed, uint8_t *stack)
{
    uint8_t secret[KB_QDSA_SECRET_SIZE], key[KB_QDSA_KEY_SIZE];
    seeded_fill(&seed, secret, sizeof secret);
    assert_true(kb_qdsa_public_key(key, secret));
    emulator_free_buffers(emulator);
    uint32_t signature = emulator_buffer(emulator, zeros, sizeof zeros);
    uint32_t key_at = emulator_buffer(emulator, key, sizeof key);
    uint32_t secret_at = emulator_buffer(emulator, secret, sizeof secret);
    struct call call =
        EMULATOR_CALL(emulator, "kb_qdsa_sign", signature, signature, key_at, secret_at);
    assert_true(call.result);
    assert_true(call.stack < STACK_SEEN);
    uint32_t top;
    size_t architecture;
    assert_int_equal(uc_query(emulator->engine, UC_QUERY_ARCH, &architecture), UC_ERR_OK);
    int name = architecture == UC_ARCH_RISCV ? UC_RISCV_REG_SP : UC_ARM_REG_SP;
    assert_int_equal(uc_reg_read(emulator->engine, name, &top), UC_ERR_OK);
    emulator_read(emulator, top - STACK_SEEN, stack, STACK_SEEN);
    return call;
}

TEST(signing_takes_the_same_cycles_and_leaves_the_same_stack_for_any_secret)
{
    for (size_t core = 0; core < CORE_COUNT; core++) {
        struct emulator *emulator = core_open_kernels(core_names[core]);
        uint8_t stacks[2][STACK_SEEN];
        assert_int_equal(sign_on_core(emulator, 1, stacks[0]).cycles,
                         sign_on_core(emulator, 2, stacks[1]).cycles);
        assert_memory_equal(stacks[0], stacks[1], STACK_SEEN);
        emulator_close(emulator);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blank_erased_and_nodal_points_do_not_decode),
        cmocka_unit_test(p_is_not_a_second_encoding_of_zero),
        cmocka_unit_test(a_key_must_have_the_prime_order),
        cmocka_unit_test(a_point_with_a_zero_coordinate_is_no_key_and_no_peer),
        cmocka_unit_test(a_scalar_of_zero_or_a_foreign_key_gives_nothing),
        cmocka_unit_test(sizes_are_checked_and_the_watchdog_is_fed),
        cmocka_unit_test(every_core_verifies_at_odd_addresses),
        cmocka_unit_test(signing_takes_the_same_cycles_and_leaves_the_same_stack_for_any_secret),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
