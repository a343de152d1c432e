/* The field's kernels, their portable twins and the scalars, against OpenSSL's integers. */
#include <openssl/bn.h>

#include "crypto/qdsa/field.h"
#include "crypto/qdsa/scalar.h"
#include "support/cores.h"
#include "support/test.h"

enum { ROUNDS = 300, ELEMENTS = 8 };
enum operation { MULTIPLY, MULTIPLY_SECRET, SQUARE, REFLECT };

static BN_CTX *context;
static BIGNUM *prime;

/* Lasts until BN_CTX_end(). */
static BIGNUM *number(const void *bytes, size_t size)
{
    return BN_lebin2bn(bytes, (int)size, BN_CTX_get(context));
}

/* Random digits, or words and digits that make every carry run far. */
static void draw(uint64_t *seed, void *out, size_t size)
{
    static const uint16_t extremes[] = {0xffff, 0xffff, 0xffff, 0, 0, 1, 0xfffe, 0x8000, 0x7fff};
    uint32_t style = seeded_below(seed, 6);
    uint16_t background = style & 1 ? 0xffff : 0;
    for (uint16_t *digit = out; size; size -= 2, digit++) {
        uint16_t extreme = extremes[seeded_below(seed, KB_COUNT(extremes))];
        *digit = style == 5 ? (uint16_t)seeded_next(seed)
                 : style == 4 || seeded_below(seed, style < 2 ? 16 : 4) == 0 ? extreme
                                                                             : background;
    }
}

static void assert_congruent(const struct kb_f127 *x, BIGNUM *expected)
{
    assert_true(BN_mod_sub(expected, expected, number(x, sizeof *x), prime, context));
    assert_true(BN_is_zero(expected));
}

/* On the host if there is no emulator. */
static void run(struct emulator *emulator, enum operation operation, struct kb_f127 x[ELEMENTS],
                const struct kb_f127 y[ELEMENTS], const uint16_t weights[ELEMENTS + 1])
{
    if (emulator) {
        static const char *const names[] = {"kb_f127_multiply", "kb_f127_multiply_secret",
                                            "kb_f127_square", "kb_f127_reflect"};
        emulator_free_buffers(emulator);
        uint32_t at = emulator_buffer(emulator, x, ELEMENTS * sizeof *x);
        uint32_t other = x == y ? at : emulator_buffer(emulator, y, ELEMENTS * sizeof *y);
        uint32_t list = emulator_buffer(emulator, weights, (ELEMENTS + 1) * sizeof *weights);
        uint32_t second = operation == REFLECT ? ELEMENTS / 4 : operation == SQUARE ? list : other;
        EMULATOR_CALL(emulator, names[operation], at, second, list);
        emulator_read(emulator, at, x, ELEMENTS * sizeof *x);
    } else if (operation == REFLECT) {
        kb_f127_reflect(x, ELEMENTS / 4);
    } else if (operation == SQUARE) {
        kb_f127_square(x, weights);
    } else {
        (operation == MULTIPLY ? kb_f127_multiply : kb_f127_multiply_secret)(x, y, weights);
    }
}

static void check_products(struct emulator *emulator, enum operation operation, uint64_t *seed)
{
    static const uint16_t choices[] = {1, 1, 2, 57, 2499, 0xffff};
    struct kb_f127 x[ELEMENTS], y[ELEMENTS], out[ELEMENTS];
    uint16_t weights[ELEMENTS + 1] = {0};
    const size_t count = ELEMENTS - seeded_below(seed, 2);
    const bool same = operation == SQUARE || seeded_below(seed, 8) == 0;
    for (size_t i = 0; i < ELEMENTS; i++) {
        draw(seed, &x[i], sizeof *x);
        draw(seed, &y[i], sizeof *y);
        weights[i] = i < count ? choices[seeded_below(seed, KB_COUNT(choices))] : 0;
    }
    memcpy(out, x, sizeof out);
    run(emulator, operation, out, same ? out : y, weights);
    for (size_t i = 0; i < count; i++) {
        BIGNUM *expected = number(&x[i], sizeof *x);
        assert_true(BN_mul(expected, expected, number(same ? &x[i] : &y[i], sizeof *y), context));
        assert_true(BN_mul_word(expected, weights[i]));
        assert_congruent(&out[i], expected);
        assert_true(out[i].words[3] <= KB_F127_TOP_MASK);
    }
    if (count < ELEMENTS)
        assert_memory_equal(&out[count], &x[count], sizeof *x);
}

static void check_reflection(struct emulator *emulator, uint64_t *seed)
{
    static const uint16_t unused[ELEMENTS + 1];
    struct kb_f127 x[ELEMENTS], out[ELEMENTS];
    for (size_t i = 0; i < ELEMENTS; i++) {
        draw(seed, &x[i], sizeof *x);
        x[i].words[3] &= KB_F127_TOP_MASK;
    }
    memcpy(out, x, sizeof out);
    run(emulator, REFLECT, out, out, unused);
    for (size_t i = 0; i < ELEMENTS; i++) {
        BIGNUM *half = number(NULL, 0);
        for (size_t j = 0; j < 4; j++)
            assert_true(BN_add(half, half, number(&x[i / 4 * 4 + j], sizeof *x)));
        assert_true(BN_lshift(half, half, 126));
        assert_true(BN_sub(half, number(&x[i], sizeof *x), half));
        assert_congruent(&out[i], half);
    }
}

TEST(products_and_reflections_are_right_on_the_host_and_every_core)
{
    for (size_t core = 0; core <= CORE_COUNT; core++) {
        struct emulator *emulator = core < CORE_COUNT ? core_open_kernels(core_names[core]) : NULL;
        for (uint64_t round = 0, seed = 1; round < ROUNDS; round++) {
            BN_CTX_start(context);
            check_products(emulator, round % 4 ? MULTIPLY : MULTIPLY_SECRET, &seed);
            check_products(emulator, SQUARE, &seed);
            check_reflection(emulator, &seed);
            BN_CTX_end(context);
        }
        if (emulator)
            emulator_close(emulator);
    }
}

TEST(sums_and_inverses_are_right)
{
    for (uint64_t round = 0, seed = 2; round < ROUNDS; round++) {
        struct kb_f127 x, y;
        draw(&seed, &x, sizeof x);
        draw(&seed, &y, sizeof y);
        x.words[3] &= KB_F127_TOP_MASK;
        y.words[3] &= KB_F127_TOP_MASK;
        BN_CTX_start(context);
        BIGNUM *expected = number(&x, sizeof x);
        assert_true(BN_mod_sub(expected, expected, number(&y, sizeof y), prime, context));
        kb_f127_negate(&y);
        kb_f127_add(&x, &y);
        assert_int_equal(kb_f127_settle(&x), BN_is_zero(expected));
        assert_int_equal(BN_cmp(number(&x, sizeof x), expected), 0);
        if (!BN_is_zero(expected))
            assert_non_null(BN_mod_inverse(expected, expected, prime, context));
        kb_f127_invert(&x);
        assert_congruent(&x, expected);
        BN_CTX_end(context);
    }
}

static void check_reduction(const BIGNUM *value, size_t size, const BIGNUM *order)
{
    uint8_t bytes[64];
    struct kb_qdsa_scalar reduced;
    BIGNUM *expected = number(NULL, 0);
    assert_true(BN_bn2lebinpad(value, bytes, (int)size) > 0);
    assert_true(BN_nnmod(expected, value, order, context));
    kb_qdsa_scalar_reduce(&reduced, bytes, size);
    assert_int_equal(BN_cmp(number(&reduced, sizeof reduced), expected), 0);
}

TEST(scalars_reduce_fully_on_both_sides_of_a_multiple_of_the_order)
{
    for (uint64_t round = 0, seed = 3; round < ROUNDS; round++) {
        uint16_t digits[32];
        const size_t size = round % 2 ? 64 : 32;
        draw(&seed, digits, size);
        BN_CTX_start(context);
        BIGNUM *order = number(&kb_qdsa_order, sizeof kb_qdsa_order);
        BIGNUM *value = number(digits, size);
        check_reduction(value, size, order);
        assert_true(BN_div(value, NULL, value, order, context));
        assert_true(BN_mul(value, value, order, context));
        check_reduction(value, size, order);
        if (!BN_is_zero(value) && BN_sub_word(value, 1))
            check_reduction(value, size, order);
        BN_CTX_end(context);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_and_reflections_are_right_on_the_host_and_every_core),
        cmocka_unit_test(sums_and_inverses_are_right),
        cmocka_unit_test(scalars_reduce_fully_on_both_sides_of_a_multiple_of_the_order),
    };
    context = BN_CTX_new();
    BN_hex2bn(&prime, "7fffffffffffffffffffffffffffffff");
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    BN_free(prime);
    BN_CTX_free(context);
    return failed;
}
