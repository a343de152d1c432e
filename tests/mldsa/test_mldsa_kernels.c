/* The polynomial functions against the standard's definitions, and each core's against the host's,
 * at the ends of their ranges and on random values. */
#include <stdlib.h>

#include "crypto/mldsa/poly.h"
#include "support/cores.h"
#include "support/test.h"

enum { Q = KB_MLDSA_Q, N = KB_MLDSA_N, POLY = sizeof(kb_mldsa_poly), ROUNDS = 12 };

static struct emulator *cores[CORE_COUNT];
static uint64_t seed = 204;

#define EACH_CORE(core)                                                                            \
    struct emulator **core = cores;                                                                \
    (core) != cores + CORE_COUNT;                                                                  \
    (core)++

static int32_t modulo(int64_t x)
{
    return (int32_t)((x % Q + Q) % Q);
}

/* Rounds 0 and 1 are all at one end of [low, high], 2 to 5 a mix of both, the rest anywhere. */
static void fill(int32_t *values, size_t count, int32_t low, int32_t high, unsigned round)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t random = seeded_next(&seed);
        if (round < 6)
            values[i] = (round < 2 ? round : random % 2) ? high : low;
        else
            values[i] = (int32_t)(low + (int64_t)(random % (uint64_t)((int64_t)high - low + 1)));
    }
}

static void assert_congruent(const kb_mldsa_poly got, const kb_mldsa_poly expected, int32_t below)
{
    for (unsigned i = 0; i < N; i++)
        if (modulo(got[i]) != modulo(expected[i]) || llabs(got[i]) >= below)
            fail_msg("coefficient %u is %d, not %d", i, got[i], expected[i]);
}

/* Calls function(poly, second, third, fourth) on a core, and frees its buffers. */
static uint32_t run(struct emulator *core, const char *function, kb_mldsa_poly output,
                    const kb_mldsa_poly input, uint32_t second, uint32_t third, uint32_t fourth)
{
    uint32_t poly = emulator_buffer(core, input, POLY);
    uint32_t result = EMULATOR_CALL(core, function, poly, second, third, fourth).result;
    emulator_read(core, poly, output, POLY);
    emulator_free_buffers(core);
    return result;
}

static void check_transform(const char *function, const kb_mldsa_poly input,
                            const kb_mldsa_poly expected, int32_t below)
{
    assert_congruent(expected, expected, below);
    for (EACH_CORE(core)) {
        kb_mldsa_poly got;
        run(*core, function, got, input, 0, 0, 0);
        assert_congruent(got, expected, below);
    }
}

TEST(the_transform_evaluates_at_the_roots)
{
    kb_mldsa_poly poly, transformed, values;
    fill(poly, N, -Q, Q, ROUNDS);
    memcpy(transformed, poly, POLY);
    kb_mldsa_ntt(transformed);
    int64_t root = 1753;
    for (unsigned power = 0; power < N; power++, root = root * 1753 * 1753 % Q) {
        unsigned place = 0;
        for (unsigned bit = 0; bit < 8; bit++)
            place |= (power >> bit & 1) << (7 - bit);
        values[place] = 0;
        for (unsigned i = N; i--;)
            values[place] = modulo(values[place] * root + poly[i]);
    }
    assert_congruent(transformed, values, 1 << 25);

    kb_mldsa_inverse_ntt(transformed);
    for (unsigned i = 0; i < N; i++)
        poly[i] *= N;
    assert_congruent(transformed, poly, 200 * Q);
}

TEST(transforms_agree_and_keep_their_bounds)
{
    for (unsigned round = 0; round < 4 * ROUNDS; round++) {
        kb_mldsa_poly input, expected;
        fill(input, N, -Q, Q, round);
        kb_mldsa_ntt(memcpy(expected, input, POLY));
        check_transform("kb_mldsa_ntt", input, expected, 1 << 25);

        fill(input, N, 1 - (1 << 29), (1 << 29) - 1, round);
        kb_mldsa_inverse_ntt(memcpy(expected, input, POLY));
        check_transform("kb_mldsa_inverse_ntt", input, expected, 200 * Q);
    }
}

static void check_product(const char *function, kb_mldsa_product *product)
{
    for (unsigned round = 0; round < ROUNDS; round++) {
        int32_t row[8 * N * 3 / 4], vector[8 * N];
        fill(row, KB_COUNT(row), 0, INT32_MAX, round < 2 ? 1 : round);
        fill(vector, KB_COUNT(vector), 1 - (1 << 25), (1 << 25) - 1, round);
        kb_mldsa_poly expected, got;
        product(expected, (const uint32_t *)row, vector);
        assert_congruent(expected, expected, 1 << 28);
        for (EACH_CORE(core)) {
            run(*core, function, got, NULL, emulator_buffer(*core, row, sizeof row),
                emulator_buffer(*core, vector, sizeof vector), 0);
            assert_congruent(got, expected, 1 << 28);
        }
    }
}

TEST(products_agree)
{
    check_product("kb_mldsa_product5", kb_mldsa_product5);
    check_product("kb_mldsa_product6", kb_mldsa_product6);
    check_product("kb_mldsa_product8", kb_mldsa_product8);
}

/* Writes a field of a little-endian string of bits. */
static void set_field(uint8_t *bytes, unsigned index, unsigned bits, uint32_t value)
{
    for (unsigned bit = index * bits; bit < (index + 1) * bits; bit++, value >>= 1)
        bytes[bit / 8] = (uint8_t)((bytes[bit / 8] & ~(1U << bit % 8)) | (value & 1) << bit % 8);
}

TEST(accumulation_stops_at_the_first_candidate_of_q_or_more)
{
    enum { GROUPS = 3, COUNT = 4 * GROUPS };
    for (unsigned round = 0; round <= 2 * COUNT; round++) {
        const unsigned rejected = round / 2;
        int32_t a[COUNT];
        kb_mldsa_poly w, v, expected, got;
        fill(a, COUNT, 0, Q - 1, round % ROUNDS);
        fill(v, N, 1 - (1 << 25), (1 << 25) - 1, round % ROUNDS);
        fill(w, N, -8 * Q, 8 * Q, round % ROUNDS);
        memcpy(expected, w, POLY);
        uint32_t candidates[3 * GROUPS] = {0};
        for (unsigned i = 0; i < COUNT; i++) {
            uint32_t value = i != rejected ? (uint32_t)a[i] : round % 2 ? Q : 0x7fffff;
            set_field((uint8_t *)candidates, i, 24, value | seeded_below(&seed, 2) << 23);
            if (i / 4 < rejected / 4)
                expected[i] += kb_mldsa_multiply(a[i], v[i]);
        }

        const size_t left = GROUPS - rejected / 4;
        assert_int_equal(kb_mldsa_accumulate(memcpy(got, w, POLY), v, candidates, GROUPS), left);
        assert_congruent(got, expected, 9 * Q);
        for (EACH_CORE(core)) {
            assert_int_equal(run(*core, "kb_mldsa_accumulate", got, w,
                                 emulator_buffer(*core, v, POLY),
                                 emulator_buffer(*core, candidates, sizeof candidates), GROUPS),
                             left);
            assert_congruent(got, expected, 9 * Q);
        }
    }
}

static void check_unpack(const kb_mldsa_poly z, unsigned bits, int32_t bound, bool in_range)
{
    uint8_t padded[1 + N * 20 / 8] = {0xff};
    for (unsigned i = 0; i < N; i++)
        set_field(padded + 1, i, bits, (uint32_t)((1 << (bits - 1)) - z[i]));
    kb_mldsa_poly got;
    assert_int_equal(
        (bits == 18 ? kb_mldsa_unpack_z18 : kb_mldsa_unpack_z20)(got, padded + 1, bound), in_range);
    assert_true(!in_range || memcmp(got, z, POLY) == 0);
    for (EACH_CORE(core)) {
        assert_int_equal(run(*core, bits == 18 ? "kb_mldsa_unpack_z18" : "kb_mldsa_unpack_z20", got,
                             NULL, emulator_buffer(*core, padded, sizeof padded) + 1,
                             (uint32_t)bound, 0),
                         in_range);
        assert_true(!in_range || memcmp(got, z, POLY) == 0);
    }
}

TEST(the_norm_of_z_is_checked_to_the_unit)
{
    for (unsigned bits = 18; bits <= 20; bits += 2) {
        const int32_t gamma1 = 1 << (bits - 1), bound = gamma1 - 120;
        const int32_t outside[] = {bound, -bound, gamma1, 1 - gamma1};
        for (unsigned round = 0; round < 8; round++) {
            kb_mldsa_poly z;
            fill(z, N, 1 - bound, bound - 1, round);
            check_unpack(z, bits, bound, true);
            for (size_t i = 0; i < KB_COUNT(outside); i++) {
                z[round + (i % 2 ? N - 8 : 0)] = outside[i];
                check_unpack(z, bits, bound, false);
                z[round + (i % 2 ? N - 8 : 0)] = 0;
            }
        }
    }
}

/* Algorithms 36 and 40 of FIPS 204. */
static uint32_t use_hint(bool hint, int32_t x, int32_t cells)
{
    const int32_t width = (Q - 1) / cells, r = modulo(x);
    int32_t low = r % width > width / 2 ? r % width - width : r % width;
    int32_t high = (r - low) / width;
    if (r - low == Q - 1)
        high = 0, low--;
    return (uint32_t)((high + (hint ? (low > 0 ? 1 : cells - 1) : 0)) % cells);
}

/* The numbers on both sides of every cell's middle and border, plus `multiple` times q. */
static void check_high_bits(uint32_t cells, int32_t multiple, unsigned part)
{
    kb_mldsa_poly w, got;
    uint8_t expected[N * 6 / 8] = {0};
    const unsigned bits = cells == 16 ? 4 : 6;
    for (unsigned i = 0; i < N; i++) {
        unsigned index = part * N + i;
        int32_t border = (int32_t)(index / 5 % (2 * cells + 1) * ((Q - 1) / 2 / cells));
        w[i] = border + (int32_t)(index % 5) - 2 + multiple * Q;
        set_field(expected, i, bits, use_hint(false, w[i], (int32_t)cells));
        assert_int_equal(kb_mldsa_high_bits(kb_mldsa_follow_hint(w[i], cells), cells),
                         use_hint(true, w[i], (int32_t)cells));
    }
    (cells == 16 ? kb_mldsa_pack_high_bits16 : kb_mldsa_pack_high_bits44)(memcpy(got, w, POLY));
    assert_memory_equal(got, expected, N * bits / 8);
    if (multiple % 25)
        return;
    for (EACH_CORE(core)) {
        run(*core, cells == 16 ? "kb_mldsa_pack_high_bits16" : "kb_mldsa_pack_high_bits44", got, w,
            0, 0, 0);
        assert_memory_equal(got, expected, N * bits / 8);
    }
}

TEST(high_bits_and_hints_are_right_at_every_border)
{
    for (int32_t multiple = -250; multiple <= 250; multiple++) {
        check_high_bits(16, multiple, 0);
        check_high_bits(44, multiple, 0);
        check_high_bits(44, multiple, 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_transform_evaluates_at_the_roots),
        cmocka_unit_test(transforms_agree_and_keep_their_bounds),
        cmocka_unit_test(products_agree),
        cmocka_unit_test(accumulation_stops_at_the_first_candidate_of_q_or_more),
        cmocka_unit_test(the_norm_of_z_is_checked_to_the_unit),
        cmocka_unit_test(high_bits_and_hints_are_right_at_every_border),
    };
    for (size_t i = 0; i < CORE_COUNT; i++) {
        cores[i] = core_open_kernels(core_names[i]);
        if (strcmp(core_names[i], "m0plus") == 0 || strcmp(core_names[i], "rv32") == 0)
            emulator_require_alignment(cores[i]);
    }
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    for (EACH_CORE(core))
        emulator_close(*core);
    return failures;
}
