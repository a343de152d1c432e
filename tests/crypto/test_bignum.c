/* The portable limb arithmetic against OpenSSL, and each core's kernels against the portable code.
 */
#include "carry_heavy.h"
#include "crypto/bignum/bignum.h"
#include "support/cores.h"

enum { LIMBS_MAX = 13, ROUNDS = 600 };

struct operands {
    uint32_t a[LIMBS_MAX], b[LIMBS_MAX], n[LIMBS_MAX];
    struct kb_modulus modulus;
};

/* Three numbers of `count` limbs, with n odd and b below it. */
static void draw_operands(uint64_t *seed, struct operands *x, size_t count)
{
    draw_limbs(seed, x->a, LIMBS_MAX);
    do {
        draw_limbs(seed, x->b, LIMBS_MAX);
        draw_limbs(seed, x->n, LIMBS_MAX);
        x->n[0] |= 1;
    } while (!kb_limbs_below(x->b, x->n, count));
    x->modulus = (struct kb_modulus){x->n, count, kb_mont_inverse(x->n[0])};
}

static void check_against_openssl(BN_CTX *context, const struct operands *x, size_t count)
{
    BIGNUM *a = number(context, x->a, count);
    BIGNUM *b = number(context, x->b, count);
    BIGNUM *n = number(context, x->n, count);
    BIGNUM *expected = BN_CTX_get(context);
    uint32_t out[2 * LIMBS_MAX];
    uint32_t scratch[2 * LIMBS_MAX];

    assert_int_equal(kb_limbs_below(x->a, x->b, count), BN_cmp(a, b) < 0);
    assert_int_equal(kb_limbs_are_zero(x->a, count), BN_is_zero(a));
    out[count] = kb_limbs_add(out, x->a, x->b, count);
    BN_add(expected, a, b);
    assert_int_equal(BN_cmp(number(context, out, count + 1), expected), 0);
    assert_int_equal(kb_limbs_sub(out, out, x->b, count), out[count]);
    assert_memory_equal(out, x->a, 4 * count);

    kb_mont_mul_in(out, x->a, x->b, &x->modulus, scratch);
    assert_true(kb_limbs_below(out, x->n, count));
    BIGNUM *lifted = number(context, out, count);
    BN_mod_lshift(lifted, lifted, (int)(32 * count), n, context);
    BN_mod_mul(expected, a, b, n, context);
    assert_int_equal(BN_cmp(lifted, expected), 0);

    kb_mul256(out, x->a, x->b);
    BN_mul(expected, number(context, x->a, 8), number(context, x->b, 8), context);
    assert_int_equal(BN_cmp(number(context, out, 16), expected), 0);
}

TEST(portable_arithmetic_agrees_with_openssl)
{
    uint64_t seed = 1;
    BN_CTX *context = BN_CTX_new();
    for (size_t round = 0; round < ROUNDS; round++) {
        struct operands x;
        draw_operands(&seed, &x, 1 + round % LIMBS_MAX);
        BN_CTX_start(context);
        check_against_openssl(context, &x, x.modulus.count);
        BN_CTX_end(context);
    }
    BN_CTX_free(context);
}

static void assert_limbs(struct emulator *core, uint32_t address, const uint32_t *expected,
                         size_t count)
{
    uint32_t limbs[2 * LIMBS_MAX];
    emulator_read(core, address, limbs, 4 * count);
    assert_memory_equal(limbs, expected, 4 * count);
}

static void check_products(struct emulator *core, uint64_t *seed)
{
    uint32_t a[LIMBS_MAX];
    uint32_t b[LIMBS_MAX];
    uint32_t expected[16];
    draw_limbs(seed, a, LIMBS_MAX);
    draw_limbs(seed, b, LIMBS_MAX);
    uint32_t at_a = emulator_buffer(core, a, sizeof a);
    uint32_t at_b = emulator_buffer(core, b, sizeof b);
    uint32_t out = emulator_buffer(core, NULL, sizeof expected);

    kb_mul256(expected, a, b);
    EMULATOR_CALL(core, "kb_mul256", out, at_a, at_b);
    assert_limbs(core, out, expected, 16);
    kb_sqr256(expected, a);
    EMULATOR_CALL(core, "kb_sqr256", out, at_a);
    assert_limbs(core, out, expected, 16);
}

/* Each step works in place on what the one before left, here and on the core. */
static void check_loops(struct emulator *core, uint64_t *seed)
{
    uint32_t count = 1 + seeded_below(seed, LIMBS_MAX);
    uint32_t scratch[2 * LIMBS_MAX];
    struct operands x;
    draw_operands(seed, &x, count);
    uint32_t a = emulator_buffer(core, x.a, sizeof x.a);
    uint32_t b = emulator_buffer(core, x.b, sizeof x.b);
    const uint32_t modulus[] = {emulator_buffer(core, x.n, sizeof x.n), count, x.modulus.inverse};

    kb_mont_mul_in(x.b, x.a, x.b, &x.modulus, scratch);
    EMULATOR_CALL(core, "kb_mont_mul_in", b, a, b, emulator_buffer(core, modulus, sizeof modulus),
                  emulator_buffer(core, NULL, sizeof scratch));
    assert_limbs(core, b, x.b, LIMBS_MAX);
    assert_int_equal(EMULATOR_CALL(core, "kb_limbs_add", a, a, modulus[0], count).result,
                     kb_limbs_add(x.a, x.a, x.n, count));
    assert_int_equal(EMULATOR_CALL(core, "kb_limbs_mul_add", a, modulus[0], x.n[1], count).result,
                     kb_limbs_mul_add(x.a, x.n, x.n[1], count));
    assert_int_equal(EMULATOR_CALL(core, "kb_limbs_sub", a, a, b, count).result,
                     kb_limbs_sub(x.a, x.a, x.b, count));
    assert_limbs(core, a, x.a, LIMBS_MAX);
}

TEST(every_kernel_agrees_with_its_twin)
{
    for (size_t i = 0; i < CORE_COUNT; i++) {
        uint64_t seed = 2;
        struct emulator *core = core_open_kernels(core_names[i]);
        emulator_require_alignment(core);
        for (size_t round = 0; round < ROUNDS; round++) {
            emulator_free_buffers(core);
            check_products(core, &seed);
            if (round % 4 == 0)
                check_loops(core, &seed);
        }
        emulator_close(core);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(portable_arithmetic_agrees_with_openssl),
        cmocka_unit_test(every_kernel_agrees_with_its_twin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
