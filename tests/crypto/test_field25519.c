/* The field against OpenSSL, and the kernels of the field and of the group law against the C. */
#include <openssl/bn.h>

#include "crypto/ed25519/point.h"
#include "support/cores.h"
#include "support/test.h"

enum { SIZE = KB_FIELD_SIZE, TOP = KB_FIELD_WORDS - 1 };

/* Mostly a number near 0, 2^255 or 2^256 (so p and 2p too), or with words of all zeros or ones. */
static void make_element(kb_field element, uint64_t *seed)
{
    static const uint32_t offsets[] = {0, 1, 2, 18, 19, 20, 37, 38, 39};
    const uint32_t shape = seeded_below(seed, 8);

    for (unsigned i = 0; i < KB_FIELD_WORDS; i++) {
        uint32_t kind = shape < 4 ? shape % 2 : seeded_below(seed, 3 * shape - 9);
        element[i] = kind < 2 ? -kind : (uint32_t)seeded_next(seed);
    }
    if (shape < 4) {
        uint32_t offset = offsets[seeded_below(seed, KB_COUNT(offsets))];
        element[0] ^= offset;
        element[TOP] ^= shape / 2 << 31;
    }
}

static void assert_congruent(const kb_field a, const kb_field b)
{
    kb_field first, second;
    memcpy(first, a, SIZE);
    memcpy(second, b, SIZE);
    kb_field_canonicalize(first);
    kb_field_canonicalize(second);
    assert_memory_equal(first, second, SIZE);
}

static void square_twice(kb_field power, const kb_field a, const kb_field unused)
{
    (void)unused;
    kb_field_square(power, a, 2);
}

static int bn_square_twice(BIGNUM *power, const BIGNUM *a, const BIGNUM *unused, const BIGNUM *p,
                           BN_CTX *context)
{
    (void)unused;
    return BN_mod_sqr(power, a, p, context) && BN_mod_sqr(power, power, p, context);
}

static const struct operation {
    const char *name;
    void (*portable)(kb_field, const kb_field, const kb_field);
    int (*reference)(BIGNUM *, const BIGNUM *, const BIGNUM *, const BIGNUM *, BN_CTX *);
    uint32_t top_max;
} operations[] = {
    {"kb_field_add", kb_field_add, BN_mod_add, UINT32_MAX},
    {"kb_field_subtract", kb_field_subtract, BN_mod_sub, UINT32_MAX},
    {"kb_field_multiply", kb_field_multiply, BN_mod_mul, 0x8000003f},
    {"kb_field_square", square_twice, bn_square_twice, 0x8000003f},
};

TEST(the_field_agrees_with_openssl)
{
    BN_CTX *context = BN_CTX_new();
    BIGNUM *p = BN_new(), *x = BN_new(), *y = BN_new();
    uint64_t seed = 1;

    BN_set_bit(p, 255);
    BN_sub_word(p, 19);
    for (unsigned round = 0; round < 10000; round++) {
        const struct operation *operation = &operations[round % KB_COUNT(operations)];
        kb_field a, b, expected;
        make_element(a, &seed);
        make_element(b, &seed);
        BN_lebin2bn((const uint8_t *)a, SIZE, x);
        BN_lebin2bn((const uint8_t *)b, SIZE, y);
        assert_true(operation->reference(x, x, y, p, context));
        BN_bn2lebinpad(x, (uint8_t *)expected, SIZE);

        operation->portable(a, a, b);
        assert_true(a[TOP] <= operation->top_max);
        kb_field_canonicalize(a);
        assert_memory_equal(a, expected, SIZE);
    }
    BN_free(p);
    BN_free(x);
    BN_free(y);
    BN_CTX_free(context);
}

static void check_kernel(struct emulator *emulator, const struct operation *operation)
{
    uint64_t seed = 2, first_count = 0;

    for (unsigned round = 0; round < 300; round++) {
        kb_field a, b, expected;
        make_element(a, &seed);
        make_element(b, &seed);
        operation->portable(expected, a, b);

        emulator_free_buffers(emulator);
        uint32_t first = emulator_buffer(emulator, a, SIZE);
        uint32_t second = emulator_buffer(emulator, b, SIZE);
        uint32_t result = round % 2 ? first : second;
        struct call call = EMULATOR_CALL(emulator, operation->name, result, first,
                                         operation->portable == square_twice ? 2 : second);
        emulator_read(emulator, result, a, SIZE);
        assert_true(a[TOP] <= operation->top_max);
        assert_congruent(a, expected);

        if (round == 0)
            first_count = call.instructions;
        assert_int_equal(call.instructions, first_count);
    }
}

TEST(field_kernels_match_the_c_and_take_one_path)
{
    for (unsigned core = 0; core < CORE_COUNT; core++) {
        struct emulator *emulator = core_open_kernels(core_names[core]);
        for (unsigned i = 0; i < KB_COUNT(operations); i++)
            check_kernel(emulator, &operations[i]);
        emulator_close(emulator);
    }
}

/* The formulas are polynomials, so the operands need not lie on the curve. */
TEST(the_group_law_kernel_matches_the_c)
{
    struct emulator *emulator = core_open_kernels("m4");
    uint64_t seed = 3;

    for (unsigned round = 0; round < 3000; round++) {
        struct {
            struct kb_edwards_point point;
            struct kb_edwards_addend addend;
            kb_field denominator;
        } in;
        kb_field *elements = (kb_field *)&in, out[4];
        for (unsigned i = 0; i < sizeof in / SIZE; i++)
            make_element(elements[i], &seed);

        emulator_free_buffers(emulator);
        const uint32_t point = emulator_buffer(emulator, &in, sizeof in);
        const uint32_t addend = point + sizeof in.point, denominator = addend + sizeof in.addend;
        const bool negate = round & 1, divide = round & 2;
        if (round % 3) {
            EMULATOR_CALL(emulator, "kb_edwards_add", point, addend, negate,
                          divide ? denominator : 0);
            kb_edwards_add(&in.point, &in.addend, negate, divide ? in.denominator : NULL);
        } else {
            EMULATOR_CALL(emulator, "kb_edwards_double", point, KB_BY_SQUARING);
            kb_edwards_double(&in.point, KB_BY_SQUARING);
        }
        emulator_read(emulator, point, out, sizeof out);
        for (unsigned i = 0; i < KB_COUNT(out); i++)
            assert_congruent(out[i], elements[i]);
    }
    emulator_close(emulator);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_field_agrees_with_openssl),
        cmocka_unit_test(field_kernels_match_the_c_and_take_one_path),
        cmocka_unit_test(the_group_law_kernel_matches_the_c),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
