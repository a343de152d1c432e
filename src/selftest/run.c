#include "base/memory.h"
#include "keelboot/selftest.h"

enum { MESSAGE_SIZE = 32 };

static void start(const struct kb_test_bench *bench)
{
    if (bench->keep_alive)
        bench->keep_alive();
    if (bench->start)
        bench->start();
}

static uint32_t stop(const struct kb_test_bench *bench)
{
    return bench->stop ? bench->stop() : 0;
}

static bool computes(const struct kb_test *test, const struct kb_test_bench *bench, uint32_t *ticks)
{
    uint8_t output[KB_DIGEST_MAX] = {0};

    for (size_t i = 0; i < KB_TEST_INPUT_SIZE; i++)
        bench->ram[i] = kb_test_input(i);
    start(bench);
    test->compute(test->subject, bench->ram, output);
    *ticks = stop(bench);
    return kb_same(output, test->answer, test->answer_size) == KB_ACCEPT;
}

static bool verifies(const struct kb_test *test, const struct kb_test_bench *bench, uint32_t *ticks)
{
    const uint8_t *key = (const uint8_t *)test->answer;
    uint8_t message[MESSAGE_SIZE];
    const struct kb_claim claim = {
        .key = test->prepare ? bench->ram : key,
        .key_size = test->prepare ? test->prepared_size : test->key_size,
        .message = message,
        .message_size = sizeof message,
        .signature = key + test->key_size + sizeof message,
        .signature_size = test->answer_size - test->key_size - sizeof message,
        .keep_alive = bench->keep_alive,
    };

    if (test->prepare && !test->prepare(bench->ram, key, test->key_size))
        return false;
    memcpy(message, key + test->key_size, sizeof message);
    start(bench);
    kb_verdict verdict = test->verify(&claim);
    *ticks = stop(bench);

    message[0] ^= 1;
    return verdict == KB_ACCEPT && test->verify(&claim) != KB_ACCEPT;
}

size_t kb_test_ram(const struct kb_test *test)
{
    return test->stack + (test->verify ? test->prepared_size : KB_TEST_INPUT_SIZE);
}

enum kb_test_outcome kb_test_run(const struct kb_test *test, const struct kb_test_bench *bench,
                                 uint32_t *ticks)
{
    *ticks = 0;
    if (kb_test_ram(test) > bench->ram_size)
        return KB_TEST_NO_ROOM;
    bool passed = test->verify ? verifies(test, bench, ticks) : computes(test, bench, ticks);
    return passed ? KB_TEST_PASSED : KB_TEST_FAILED;
}
