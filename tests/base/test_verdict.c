#include "keelboot/verdict.h"
#include "support/cores.h"
#include "support/test.h"

TEST(only_equal_strings_are_accepted)
{
    uint64_t seed = 1;
    uint8_t left[33];
    uint8_t right[33];
    seeded_fill(&seed, left, sizeof left);
    memcpy(right, left, sizeof right);
    assert_int_equal(kb_same(left, right, sizeof left), KB_ACCEPT);
    for (size_t bit = 0; bit < 8 * sizeof right; bit++) {
        right[bit / 8] ^= (uint8_t)(1 << bit % 8);
        assert_int_not_equal(kb_same(left, right, sizeof left), KB_ACCEPT);
        right[bit / 8] = left[bit / 8];
    }
}

TEST(a_string_is_no_witness_for_itself)
{
    const uint8_t string[4] = {1, 2, 3, 4};
    assert_int_not_equal(kb_same(string, string, sizeof string), KB_ACCEPT);
}

TEST(every_core_compares_alike)
{
    for (size_t i = 0; i < CORE_COUNT; i++) {
        struct emulator *core = core_open_kernels(core_names[i]);
        uint32_t keel = emulator_buffer(core, "keel", 4);
        uint32_t twin = emulator_buffer(core, "keel", 4);
        uint32_t heel = emulator_buffer(core, "heel", 4);
        assert_int_equal(EMULATOR_CALL(core, "kb_compare", keel, twin, 4).result, KB_ACCEPT + 4);
        assert_int_not_equal(EMULATOR_CALL(core, "kb_compare", keel, heel, 4).result,
                             KB_ACCEPT + 4);
        emulator_close(core);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_equal_strings_are_accepted),
        cmocka_unit_test(a_string_is_no_witness_for_itself),
        cmocka_unit_test(every_core_compares_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
