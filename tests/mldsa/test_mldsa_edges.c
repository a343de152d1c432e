/* Signatures that are wrong in one respect only, and right ones at the limits. They are built for a
 * key whose t1 2^13 is tiny, so that any z and any hints have a matching commitment. */
#include "crypto/mldsa/steps.h"
#include "levels.h"
#include "mldsa/lattice.h"

static const struct bytes no_context;

struct crafted {
    const struct level *level;
    _Alignas(4) uint8_t key[KB_MLDSA87_KEY_SIZE];
    uint8_t signature[KB_MLDSA87_SIGNATURE_SIZE];
    kb_mldsa_poly z[MLDSA_COLUMNS_MAX];
    uint8_t *hints, *ends;
};

static struct crafted *start(const struct level *level)
{
    static struct crafted crafted;
    crafted = (struct crafted){.level = level};
    crafted.key[KB_MLDSA_RHO_SIZE] = 0xff; /* 1023 2^13 = -1 */
    crafted.key[KB_MLDSA_RHO_SIZE + 1] = 0x03;
    crafted.hints = crafted.signature + kb_mldsa_z_offset(level->set, level->set->columns);
    crafted.ends = crafted.hints + level->set->hints_max;
    return &crafted;
}

/* Absorbs w1 as a verifier would that checked nothing. */
static void absorb_w1(const struct crafted *crafted, struct kb_keccak *sponge)
{
    const struct kb_mldsa_set *set = crafted->level->set;
    kb_mldsa_poly factors[MLDSA_COLUMNS_MAX], entries[MLDSA_COLUMNS_MAX] = {0}, w;
    bool z_is_zero = memcmp(crafted->z, entries, sizeof entries) == 0;
    for (unsigned column = 0; column < set->columns; column++)
        mldsa_to_factor(factors[column], crafted->z[column]);
    for (unsigned row = 0; row < set->rows; row++) {
        if (!z_is_zero)
            mldsa_expand_row(set, entries, crafted->key, row);
        mldsa_dot(w, entries, factors, set->columns);
        for (unsigned at = row ? crafted->ends[row - 1] : 0; at < crafted->ends[row]; at++)
            w[crafted->hints[at]] = kb_mldsa_follow_hint(w[crafted->hints[at]], set->cells);
        for (unsigned i = 0; i < KB_MLDSA_N; i++)
            w[i] = (int32_t)kb_mldsa_high_bits(w[i], set->cells);
        uint8_t packed[KB_MLDSA_N];
        uint8_t *end = mldsa_pack_plain(packed, w, set->cells == 16 ? 4 : 6);
        kb_keccak_absorb(sponge, packed, (size_t)(end - packed));
    }
}

/* Completes the signature, over an empty message. */
static struct kb_claim finish(struct crafted *crafted, struct bytes context)
{
    const struct kb_mldsa_set *set = crafted->level->set;
    for (unsigned column = 0; column < set->columns; column++)
        mldsa_pack(crafted->signature + kb_mldsa_z_offset(set, column), crafted->z[column],
                   set->z_bits, 1 << (set->z_bits - 1));

    struct kb_keccak sponge;
    uint8_t digest[KB_MLDSA_DIGEST_SIZE];
    const uint8_t prefix[2] = {0, (uint8_t)context.size};
    MLDSA_HASH(&sponge, {crafted->key, set->key_size});
    kb_keccak_squeeze(&sponge, digest, sizeof digest);
    MLDSA_HASH(&sponge, {digest, sizeof digest}, {prefix, sizeof prefix}, context);
    kb_keccak_squeeze(&sponge, digest, sizeof digest);
    kb_keccak_start(&sponge, KB_SHAKE256_RATE);
    kb_keccak_absorb(&sponge, digest, sizeof digest);
    absorb_w1(crafted, &sponge);
    kb_keccak_finish(&sponge, KB_SHAKE_SUFFIX);
    kb_keccak_squeeze(&sponge, crafted->signature, set->commitment_size);
    return (struct kb_claim){
        crafted->key, set->key_size, NULL, 0, crafted->signature, set->signature_size, NULL,
    };
}

static void expect_crafted(struct crafted *crafted, bool valid)
{
    expect(crafted->level, finish(crafted, no_context), no_context, valid);
}

TEST(z_may_come_within_one_of_its_bound)
{
    static const int32_t bounds[] = {131072 - 78, 524288 - 196, 524288 - 120};
    for (EACH_LEVEL(level)) {
        struct crafted *crafted = start(level);
        const int32_t bound = bounds[level - levels];
        int32_t *first = &crafted->z[0][0], *last = &crafted->z[level->set->columns - 1][255];
        *first = bound - 1, *last = 1 - bound;
        expect_crafted(crafted, true);
        *first = bound;
        expect_crafted(crafted, false);
        *first = bound - 1, *last = -bound;
        expect_crafted(crafted, false);
    }
}

/* Gives row 1 the first two positions, and row 2 the third. */
static struct crafted *with_hints(const struct level *level, uint8_t a, uint8_t b, uint8_t c)
{
    struct crafted *crafted = start(level);
    memcpy(crafted->hints, (const uint8_t[]){a, b, c}, 3);
    crafted->ends[1] = 2;
    memset(crafted->ends + 2, 3, level->set->rows - 2U);
    return crafted;
}

TEST(hints_have_one_encoding)
{
    for (EACH_LEVEL(level)) {
        expect_crafted(with_hints(level, 0, 255, 0), true);
        expect_crafted(with_hints(level, 255, 0, 0), false);
        expect_crafted(with_hints(level, 7, 7, 0), false);

        struct crafted *crafted = with_hints(level, 0, 255, 0);
        crafted->hints[level->set->hints_max - 1] = 1;
        expect_crafted(crafted, false);
        crafted = with_hints(level, 0, 255, 0);
        crafted->hints[3] = 1;
        expect_crafted(crafted, false);
        crafted = with_hints(level, 0, 255, 0);
        crafted->ends[level->set->rows - 1] = 2;
        expect_crafted(crafted, false);
    }
}

TEST(there_are_at_most_omega_hints)
{
    for (EACH_LEVEL(level)) {
        const uint8_t omega = level->set->hints_max;
        struct crafted *crafted = start(level);
        for (uint8_t i = 0; i < omega; i++)
            crafted->hints[i] = i;
        crafted->ends[level->set->rows - 1] = omega;
        expect_crafted(crafted, true);

        /* The last row's only position would be the first row's end. */
        memset(crafted->ends, omega, level->set->rows);
        crafted->z[0][0] = 1;
        crafted->ends[level->set->rows - 1]++;
        expect_crafted(crafted, false);
    }
}

TEST(a_context_has_at_most_255_bytes)
{
    static const uint8_t text[256] = {1};
    for (size_t size = 255; size <= 256; size++) {
        const struct bytes context = {text, size};
        expect(levels, finish(start(levels), context), context, size == 255);
    }
}

TEST(a_blank_key_verifies_nothing)
{
    static _Alignas(4) uint8_t prepared[KB_MLDSA87_PREPARED_SIZE];
    for (EACH_LEVEL(level)) {
        for (int blank = 0x00; blank <= 0xff; blank += 0xff) {
            struct crafted *crafted = start(level);
            memset(crafted->key, blank, sizeof crafted->key);
            struct kb_claim claim = finish(crafted, no_context);
            assert_int_not_equal(level->verify[SMALL](&claim), KB_ACCEPT);
            assert_int_not_equal(level->verify[FAST](&claim), KB_ACCEPT);
            assert_false(kb_mldsa_prepare(level->set, prepared, crafted->key));

            /* Programming stopped after the tag and tr, or never began. */
            claim = claim_for(level, PREPARED, finish(start(level), no_context));
            memset(prepared, blank, sizeof prepared);
            memcpy(prepared, claim.key, kb_mldsa_prepared_row(level->set, 0));
            claim.key = prepared;
            assert_int_not_equal(level->verify[PREPARED](&claim), KB_ACCEPT);
            memset(prepared, blank, sizeof prepared);
            assert_int_not_equal(level->verify[PREPARED](&claim), KB_ACCEPT);
        }
    }
}

TEST(sizes_and_the_tag_are_checked)
{
    static struct sample sample;
    sample_mldsa44(&sample, 1);
    for (enum variant variant = 0; variant < VARIANT_COUNT; variant++) {
        struct kb_claim claim = sample_claim(&sample, variant == PREPARED);
        size_t *const sizes[] = {&claim.key_size, &claim.signature_size, &claim.message_size};
        for (size_t i = 0; i < KB_COUNT(sizes); i++) {
            --*sizes[i];
            assert_int_not_equal(levels->verify[variant](&claim), KB_ACCEPT);
            *sizes[i] += 2;
            assert_int_not_equal(levels->verify[variant](&claim), KB_ACCEPT);
            --*sizes[i];
        }
        assert_int_equal(levels->verify[variant](&claim), KB_ACCEPT);
    }
    const struct kb_claim claim = sample_claim(&sample, true);
    sample.prepared[3]++;
    assert_int_not_equal(kb_mldsa44_prepared(&claim), KB_ACCEPT);
}

static unsigned feeds;

static void feed(void)
{
    feeds++;
}

/* Once for each polynomial that a variant transforms or expands, at the least. */
TEST(the_watchdog_is_fed)
{
    for (enum variant variant = 0; variant < VARIANT_COUNT; variant++) {
        struct kb_claim claim = claim_for(levels, variant, finish(start(levels), no_context));
        claim.keep_alive = feed;
        feeds = 0;
        assert_int_equal(levels->verify[variant](&claim), KB_ACCEPT);
        assert_true(feeds >= (variant == PREPARED ? 9 : 9 + 16));
    }
}

/* The linked programs, with signatures at odd addresses. Each core takes another level. */
TEST(the_benchmarks_programs_verify)
{
    static struct sample sample;
    for (size_t i = 0; i < CORE_COUNT; i++) {
        const struct level *level = &levels[(i + 2) % KB_COUNT(levels)];
        level->sample(&sample, i);
        struct emulator *core = core_open_bench(core_names[i], text_of("%s-prepared", level->name));
        if (strcmp(core_names[i], "m0plus") == 0 || strcmp(core_names[i], "rv32") == 0)
            emulator_require_alignment(core);
        const struct kb_claim claim = sample_claim(&sample, true);
        assert_true(core_verify(core, &claim));
        sample.message[0] ^= 1;
        assert_false(core_verify(core, &claim));
        emulator_close(core);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(z_may_come_within_one_of_its_bound),
        cmocka_unit_test(hints_have_one_encoding),
        cmocka_unit_test(there_are_at_most_omega_hints),
        cmocka_unit_test(a_context_has_at_most_255_bytes),
        cmocka_unit_test(a_blank_key_verifies_nothing),
        cmocka_unit_test(sizes_and_the_tag_are_checked),
        cmocka_unit_test(the_watchdog_is_fed),
        cmocka_unit_test(the_benchmarks_programs_verify),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
