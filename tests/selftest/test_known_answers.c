/* Each known-answer test can fail. */
#include <stdlib.h>
#include <string.h>

#include "keelboot/selftest.h"
#include "support/test.h"

static enum kb_test_outcome outcome_of(const struct kb_test *test, size_t ram_size)
{
    const struct kb_test_bench bench = {.ram = malloc(ram_size), .ram_size = ram_size};
    uint32_t ticks;
    enum kb_test_outcome outcome = kb_test_run(test, &bench, &ticks);

    free(bench.ram);
    return outcome;
}

static void a_wrong_answer_fails(void **state)
{
    (void)state;
    for (const struct kb_test *right = kb_tests; right->name; right++) {
        struct kb_test wrong = *right;
        uint32_t *answer = malloc(right->answer_size);

        wrong.answer = memcpy(answer, right->answer, right->answer_size);
        ((uint8_t *)answer)[right->answer_size - 1] ^= 1;
        assert_int_equal(outcome_of(&wrong, kb_test_ram(right)), KB_TEST_FAILED);
        assert_int_equal(outcome_of(right, kb_test_ram(right) - 1), KB_TEST_NO_ROOM);
        free(answer);
    }
}

static kb_verdict accept_anything(const struct kb_claim *claim)
{
    return kb_same(claim->key, claim->key, 1);
}

static void a_verifier_that_accepts_anything_fails(void **state)
{
    struct kb_test test = kb_tests[0];

    (void)state;
    for (size_t i = 1; !test.verify; i++)
        test = kb_tests[i];
    assert_int_equal(outcome_of(&test, kb_test_ram(&test)), KB_TEST_PASSED);
    test.verify = accept_anything;
    assert_int_equal(outcome_of(&test, kb_test_ram(&test)), KB_TEST_FAILED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_answer_fails),
        cmocka_unit_test(a_verifier_that_accepts_anything_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
