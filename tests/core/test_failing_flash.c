/* Any access to flash may fail. On each of the fuzzer's devices, one fails for every chain of calls
 * that reaches the driver: nothing unsigned may start, and the device must boot once it is over. */
#include <execinfo.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/try.h"
#include "fuzz/devices.h"
#include "support/failing_flash.h"
#include "support/test.h"

enum { CHAINS_MAX = 4096, CHAIN_DEPTH = 16 };

static struct device device;
static unsigned kind, failures_made;
static struct buffer worth_failing; /* uint32_t */

void finding(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vfprintf(stderr, format, values);
    va_end(values);
    fprintf(stderr, "\non device %u, with %s at access %u\n", kind,
            kb_status_name(failing_flash.how), failing_flash.first);
    abort();
}

static void note_new_chain(void)
{
    static void *seen[CHAINS_MAX][CHAIN_DEPTH];
    static size_t count;

    PROMISE(count < CHAINS_MAX);
    memset(seen[count], 0, sizeof *seen);
    backtrace(seen[count], CHAIN_DEPTH);
    for (size_t i = 0; i < count; i++)
        if (memcmp(seen[i], seen[count], sizeof *seen) == 0)
            return;
    count++;
    buffer_append_le(&worth_failing, failing_flash.count, 4);
}

static bool attempt(sim_action *action)
{
    return action == sim_boot ? device_boot_by(&device, failing_flash_run, &action)
                              : device_run(&device, failing_flash_run, &action);
}

static void restore(struct bytes memory)
{
    memcpy(device.sim->memory, memory.data, memory.size);
}

/* Leaves the device as the action does when nothing fails. */
static void sweep(sim_action *action)
{
    struct bytes before = bytes_copy(device.sim->memory, device.sim->memory_size);

    failing_flash = (struct failing_flash){.at_each_access = note_new_chain};
    worth_failing.size = 0;
    PROMISE(attempt(action));
    struct bytes after = bytes_copy(device.sim->memory, device.sim->memory_size);

    for (size_t i = 0; i < 2 * worth_failing.size / 4; i++, failures_made++) {
        failing_flash =
            (struct failing_flash){.first = kb_load_le32(worth_failing.data + i / 2 * 4),
                                   .length = 1,
                                   .how = i % 2 ? KB_FLASH_DEAD : KB_FLASH_DAMAGED};
        restore(before);
        attempt(action);
        PROMISE(device_boot(&device));
    }
    restore(after);
}

static enum sample_name offered;

static kb_status update(struct sim_device *sim, const void *argument)
{
    (void)argument;
    for (unsigned index = 0; index < sim->config.layout.image_count; index++) {
        struct bytes image = device.samples[index][offered].staged;
        KB_TRY(sim_stage(sim, &(struct sim_download){index, image.data, image.size}));
        KB_TRY(kb_request(&sim->config.layout, index, KB_REQUEST_TRIAL));
    }
    return KB_OK;
}

static void sweep_update(enum sample_name name)
{
    offered = name;
    sweep(update);
    sweep(sim_boot);
}

TEST(a_device_outlives_a_failure_at_every_access)
{
    for (kind = 0; kind < DEVICE_KINDS; kind++) {
        device_make(&device, kind, false);
        for (unsigned index = 0; index < device.board->image_count; index++)
            device_poke(device.sim->slots[index].slot, 0, device.samples[index][VERSION_1].plain);
        sweep(sim_boot);
        sweep_update(ILL_SIGNED);
        sweep_update(VERSION_2);
        for (unsigned boots = 0; boots < device.sim->config.trial_boots; boots++)
            sweep(sim_boot); /* the last one reverts */
        sweep_update(VERSION_3);
        sweep(sim_confirm);
        sweep(sim_boot);
        sweep(sim_boot);
        assert_int_equal(device.sim->images[0].header.version.major, 3);
        assert_int_equal(sim_counter(device.sim, 0), 3);
        sim_close(device.sim);
    }
    print_message("%u failures\n", failures_made);
    assert_true(failures_made > 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_device_outlives_a_failure_at_every_access)};
    const char *folder = KEELBOOT_OUTPUT "/failing-flash";

    mkdir(folder, S_IRWXU);
    return chdir(folder) || cmocka_run_group_tests(tests, NULL, NULL);
}
