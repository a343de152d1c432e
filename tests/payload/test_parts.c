/* The check of every part, on one core and on several, with cores that misbehave. */
#include <pthread.h>
#include <semaphore.h>

#include "payload/payload.h"
#include "sim/cores.h"

enum { PAYLOAD = 4001, LENGTH = 32 + PAYLOAD, SHAPE = LENGTH + 2 * KB_TLV_PREFIX };

static void start(const char *hash, const char *options)
{
    open_device("swap", text_of("check = parts\nhash = %s\ncores = 4\n", hash));
    rig_program(device, 0, rig_image(PAYLOAD, text_of("-v 1 --part-hash %s %s", hash, options)));
}

static void expect_refusal(uint32_t offset, kb_status status)
{
    running_bytes()[offset] ^= 0x10;
    assert_int_equal(boot(), -(int)status);
    assert_int_not_equal(device->images[0].verdict, KB_ACCEPT);
    running_bytes()[offset] ^= 0x10;
}

static void expect_each_cell_checked(void)
{
    assert_int_equal(boot(), 1);
    for (uint32_t offset = 32; offset < LENGTH; offset += KB_CELL_MIN)
        expect_refusal(offset, KB_PART_DIGEST);
    expect_refusal(LENGTH - 1, KB_PART_DIGEST);
}

TEST(every_byte_is_checked_once_on_one_core)
{
    start("blake2s", "--parts 5 --cell 128");
    check.pass = kb_pass_serial;
    assert_int_equal(boot(), 1);
    assert_int_equal(hashed, LENGTH + 5 * 16);
    for (uint32_t offset = 32; offset < LENGTH; offset++)
        expect_refusal(offset, KB_PART_DIGEST);
}

TEST(a_change_to_any_part_is_refused_at_any_core_count)
{
    static const char *const shapes[] = {"--parts 21", "--parts 21 --cell 64"};

    for (size_t shape = 0; shape < KB_COUNT(shapes); shape++) {
        start(shape ? "sha256" : "blake2s", shapes[shape]);
        for (check.core_count = 1; check.core_count <= KB_CORES_MAX; check.core_count++) {
            assert_int_equal(boot(), 1);
            for (uint32_t part = 0; part < 21; part++)
                expect_refusal(40 + part * (shape ? 64 : 192), KB_PART_DIGEST);
        }
    }
}

TEST(there_may_be_more_cores_than_parts)
{
    start("sha256", "--parts 1");
    check.core_count = KB_CORES_MAX;
    expect_each_cell_checked();
}

/* Workers that run on the test's own thread, at a moment of its choice. */
static struct {
    kb_work *work;
    void *job;
    unsigned starts, parks, naps;
} port;

static void start_none(unsigned count, kb_work *work, void *job)
{
    (void)count;
    port.work = work;
    port.job = job;
    port.starts++;
}

static void start_at_once(unsigned count, kb_work *work, void *job)
{
    start_none(count, work, job);
    work(job, count - 1);
    assert_true(hashed > 0);
}

static bool always_woken(void)
{
    port.naps++;
    return true;
}

static void wake_nobody(void)
{
}

static void park_none(unsigned count)
{
    (void)count;
    assert_int_equal(device->entry, 0);
    port.parks++;
}

static void run_late_and_park(unsigned count)
{
    size_t before = hashed;
    for (unsigned core = 1; core < count; core++)
        port.work(port.job, core);
    assert_int_equal(hashed, before);
    park_none(count);
}

TEST(cores_may_be_absent_early_or_late_and_are_always_parked)
{
    static const struct kb_cores ports[] = {
        {start_none, always_woken, wake_nobody, park_none},
        {start_at_once, always_woken, wake_nobody, park_none},
        {start_none, always_woken, wake_nobody, run_late_and_park},
    };
    start("sha256", "--parts 13 --cell 64");
    for (check.cores = ports; check.cores < ports + KB_COUNT(ports); check.cores++) {
        assert_int_equal(boot(), 1);
        assert_int_equal(hashed, LENGTH + 13 * 16);
        expect_each_cell_checked();
        expect_refusal(SHAPE + 8, KB_SIGNATURE);
    }
    assert_int_equal(port.starts, port.parks);
    assert_int_equal(port.naps, 0);
}

/* Workers that each claim a part and then hang in it until they are parked. */
static pthread_t first_core;
static sem_t stuck, released;

static void start_hash_or_hang(void *state)
{
    if (!pthread_equal(pthread_self(), first_core)) {
        sem_post(&stuck);
        sem_wait(&released);
    }
    real_hash->start(state);
}

static void start_and_see_stuck(unsigned count, kb_work *work, void *job)
{
    sim_cores.start(count, work, job);
    while (--count)
        sem_wait(&stuck);
}

static void release_and_park(unsigned count)
{
    for (unsigned core = 1; core < count; core++)
        sem_post(&released);
    sim_cores.park(count);
}

TEST(the_first_core_takes_over_from_workers_that_hang)
{
    struct kb_cores cores = {start_and_see_stuck, sim_cores.sleep, wake_nobody, release_and_park};

    start("sha256", "--parts 13 --cell 64");
    struct kb_hash hanging = *real_hash;
    hanging.start = start_hash_or_hang;
    check.hash.hash = &hanging;
    check.cores = &cores;
    first_core = pthread_self();
    sem_init(&stuck, 0, 0);
    sem_init(&released, 0, 0);
    expect_each_cell_checked();

    cores.sleep = always_woken;
    port.naps = 0;
    assert_int_equal(boot(), 1);
    assert_int_equal(port.naps, check.core_count);
}

TEST(flash_that_is_not_mapped_is_read_by_one_core)
{
    start("sha256", "--parts 7 --cell 192");
    check.cores = NULL;
    sim_flash_of(&device->slots[0].slot[KB_PRIMARY])->mapped = false;
    expect_each_cell_checked();
}

TEST(an_image_without_this_list_is_checked_whole)
{
    static const char *const options[] = {"-v 1 --manifest", "-v 1 --parts 4 --part-hash blake2s"};

    open_device("swap", "check = parts\n");
    for (size_t i = 0; i < KB_COUNT(options); i++) {
        rig_program(device, 0, rig_image(PAYLOAD, options[i]));
        assert_int_equal(boot(), 1);
        assert_int_equal(hashed, 0);
        expect_refusal(2000, KB_DIGEST);
    }
}

TEST(a_device_without_the_check_boots_the_image)
{
    start("blake2s", "--parts 9");
    device->config.payload = NULL;
    assert_int_equal(boot(), 1);
    struct bytes image = bytes_copy(running_bytes(), device->images[0].size);
    expect_refusal(2000, KB_DIGEST);

    device = rig_open(test_board("swap", ""));
    rig_program(device, 0, image);
    assert_int_equal(boot(), 1);
}

TEST(a_list_that_does_not_fit_is_refused_before_any_part_is_read)
{
    static const struct {
        uint16_t count;
        uint32_t cell;
    } shapes[] = {{0, 64},
                  {7, 64},
                  {9, 64},
                  {257, 64},
                  {UINT16_MAX, 64},
                  {8, 0},
                  {8, 65},
                  {8, 640},
                  {8, KB_CELL_MAX + 64},
                  {8, UINT32_C(1) << 31}};

    start("sha256", "--parts 8 --cell 64");
    for (size_t i = 0; i < KB_COUNT(shapes); i++) {
        struct kb_parts_shape shape = {1, KB_PARTS_SHA256, shapes[i].count, shapes[i].cell};
        memcpy(running_bytes() + SHAPE, &shape, sizeof shape);
        assert_int_equal(boot(), -KB_PARTS_FORM);
        assert_int_equal(hashed, 0);
    }
}

TEST(no_change_to_header_or_list_is_accepted)
{
    start("sha256", "--parts 2");
    for (uint32_t at = 0; at < SHAPE + 8 + 3 * KB_PART_DIGEST_SIZE;
         at = at == 31 ? LENGTH : at + 1) {
        running_bytes()[at] ^= 1;
        assert_true(boot() < 0);
        running_bytes()[at] ^= 1;
    }
}

TEST(updates_and_the_counter_work_as_ever)
{
    static const char *const strategies[] = {"swap", "overwrite", "direct"};

    for (size_t i = 0; i < KB_COUNT(strategies); i++) {
        struct bytes old = rig_image(PAYLOAD, "-v 1 -s 1 --parts 8");
        open_device(strategies[i], "check = parts\ncores = 3\n");
        rig_program(device, 0, old);
        assert_int_equal(boot(), 1);
        rig_request(device, 0, rig_image(3000, "-v 2 -s 2 --parts 5 --cell 64"));
        assert_int_equal(boot(), 2);
        rig_confirm(device);
        assert_int_equal(boot(), 2);
        rig_request(device, 0, rig_image(PAYLOAD, "-v 3 -s 1 --parts 8"));
        assert_int_equal(boot(), 2);
        rig_expect_report(device, 0, KB_REFUSED, 3, KB_ROLLBACK);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_byte_is_checked_once_on_one_core),
        cmocka_unit_test(a_change_to_any_part_is_refused_at_any_core_count),
        cmocka_unit_test(there_may_be_more_cores_than_parts),
        cmocka_unit_test(cores_may_be_absent_early_or_late_and_are_always_parked),
        cmocka_unit_test(the_first_core_takes_over_from_workers_that_hang),
        cmocka_unit_test(flash_that_is_not_mapped_is_read_by_one_core),
        cmocka_unit_test(an_image_without_this_list_is_checked_whole),
        cmocka_unit_test(a_device_without_the_check_boots_the_image),
        cmocka_unit_test(a_list_that_does_not_fit_is_refused_before_any_part_is_read),
        cmocka_unit_test(no_change_to_header_or_list_is_accepted),
        cmocka_unit_test(updates_and_the_counter_work_as_ever),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
