/* `selftest`: the device's cryptography, as this host has compiled it, against known answers. */
#include "keelboot/selftest.h"

#include <stdio.h>
#include <time.h>

#include "cli/command.h"
#include "io/buffer.h"

/* Each test is repeated for about this long, and its best time counts. */
enum { PATIENCE_NS = 2000000 };

static struct timespec started;

static void start(void)
{
    clock_gettime(CLOCK_MONOTONIC, &started);
}

static uint32_t stop(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint32_t)((now.tv_sec - started.tv_sec) * 1000000000 + now.tv_nsec - started.tv_nsec);
}

static bool passes(const struct kb_test *test, uint32_t *best)
{
    const size_t size = kb_test_ram(test);
    const struct kb_test_bench bench = {allocate(size), size, start, stop, NULL};

    *best = UINT32_MAX;
    for (uint64_t spent = 0; spent < PATIENCE_NS;) {
        uint32_t nanoseconds;
        if (kb_test_run(test, &bench, &nanoseconds) != KB_TEST_PASSED)
            return false;
        nanoseconds += !nanoseconds;
        spent += nanoseconds;
        if (*best > nanoseconds)
            *best = nanoseconds;
    }
    return true;
}

static int run(const struct arguments *arguments)
{
    unsigned passed = 0, failed = 0;

    (void)arguments;
    printf("%-24s %-7s %13s %12s\n", "primitive", "result", "microseconds", "throughput");
    for (const struct kb_test *test = kb_tests; test->name; test++) {
        uint32_t nanoseconds;
        if (!passes(test, &nanoseconds)) {
            printf("%-24s FAILED\n", test->name);
            failed++;
            continue;
        }
        double rate = (test->verify ? 1e9 : 1e3 * KB_TEST_INPUT_SIZE) / nanoseconds;
        printf("%-24s %-7s %13.1f %12.0f %s\n", test->name, "ok", nanoseconds / 1e3, rate,
               test->verify ? "signatures/s" : "MB/s");
        passed++;
    }
    printf("selftest: %u passed, %u failed\n", passed, failed);
    if (failed)
        warn_user("this build gives wrong answers; do not use it, and try another compiler");
    return failed ? EXIT_REFUSED : EXIT_DONE;
}

static const struct option_spec options[] = {{0}};

const struct command command_selftest = {
    .name = "selftest",
    .summary = "Check every cryptographic primitive against known answers, and time it",
    .example = "",
    .details = "Runs the device's portable C on this machine. The exit status is 1 if an answer is "
               "wrong.\nEach board's selftest.signed.bin runs the same tests on its own kernels.",
    .options = options,
    .run = run,
};
