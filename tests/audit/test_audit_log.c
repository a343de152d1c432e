/* The log as the bootloader writes it, and as an application reads it. */
#include "base/seeded.h"
#include "storage/audit_ring.h"
#include "support/boards.h"
#include "support/rig.h"

/* Eight sectors of eight entries. */
#define LOG "[audit]\nsize = 8K\n"

enum { CAPACITY = 8, HISTORY = 6 * CAPACITY };

static struct sim_device *open_device(const char *audit)
{
    struct sim_device *device =
        rig_open(text_of("[flash]\naddress = 0\nsectors = 32 x 1K\nwrite-size = 8\n"
                         "[update]\nstate = 10K at 0\ncounter = state\n"
                         "[image]\nprimary = 8K at 0x4000\nsecondary = 8K at 0x6000\n%s",
                         audit));
    rig_program(device, 0, rig_image(600, "-v 1.2.3+4 -s 1"));
    return device;
}

static struct kb_audit_log log_of(const struct sim_device *device)
{
    struct kb_audit_log log;
    kb_audit_open(&log, &device->audit_area);
    return log;
}

static struct kb_audit_entry entry_of(const struct sim_device *device, uint32_t sequence)
{
    struct kb_audit_log log = log_of(device);
    struct kb_audit_entry entry;
    assert_int_equal(kb_audit_read(&log, sequence, &entry), KB_OK);
    return entry;
}

static void an_entry_tells_all_about_its_verification(void **state)
{
    struct sim_device *device = open_device(LOG);
    struct kb_audit_entry entry;
    (void)state;

    struct kb_audit_log blank = log_of(device);
    assert_int_equal(kb_audit_read(&blank, 0, &entry), KB_NO_ENTRY);
    device->meters = (struct kb_audit_meters){123456, 3300};
    assert_int_equal(rig_boot(device), 1);

    entry = entry_of(device, 0);
    const struct kb_audit_finding expected = {KB_OK,  KB_TO_RUN,    0, KB_TLV_ED25519,
                                              0x4000, {1, 2, 3, 4}, 1, 1};
    assert_memory_equal(&entry.finding, &expected, sizeof expected);
    assert_memory_equal(entry.digest, device->images[0].digest, sizeof entry.digest);
    assert_int_equal(entry.cycles, 123456);
    assert_int_equal(entry.millivolts, 3300);

    rig_request(device, 0, rig_image(600, "-v 2 -s 0"));
    assert_int_equal(rig_boot(device), 1);
    entry = entry_of(device, 2);
    assert_int_equal(entry.step, 1);
    assert_int_equal(entry.finding.purpose, KB_TO_INSTALL);
    assert_int_equal(entry.finding.status, KB_ROLLBACK);
    assert_int_equal(entry.finding.version.major, 2);
}

static void expect_loop_to_stop_writing(struct sim_device *device, int result)
{
    for (int boot = 0; boot < 4; boot++)
        assert_int_equal(rig_boot(device), result);
    struct kb_audit_log log = log_of(device);
    assert_true(entry_of(device, log.next - 1).flags & KB_AUDIT_ONGOING);

    for (uint32_t boot = 0; boot < 20; boot++) {
        device->meters = (struct kb_audit_meters){1000 + boot, (uint16_t)(1700 + 50 * boot)};
        assert_int_equal(rig_boot(device), result);
        assert_int_equal(device->power.operations, 0);
    }
}

static void a_reset_loop_stops_writing(void **state)
{
    struct sim_device *device = open_device(LOG);
    (void)state;

    expect_loop_to_stop_writing(device, 1);
    assert_int_equal(log_of(device).next, 3);
    assert_int_equal(entry_of(device, 1).flags & KB_AUDIT_ONGOING, 0);
    assert_int_equal(entry_of(device, 2).repeat, 2);

    /* Now each boot has several findings, and a weak cell changes the digest. */
    const struct kb_area *primary = &device->slots[0].slot[KB_PRIMARY];
    *sim_bytes(primary, 100) ^= 1;
    *sim_cell(primary, 200) = CELL_WEAK;
    expect_loop_to_stop_writing(device, -KB_DIGEST);
}

static void the_old_image_is_news_again_after_a_revert(void **state)
{
    struct sim_device *device = open_device(LOG);
    (void)state;

    expect_loop_to_stop_writing(device, 1);
    rig_request(device, 0, rig_image(600, "-v 2 -s 1"));
    assert_int_equal(rig_boot(device), 2);
    assert_int_equal(rig_boot(device), 1);
    struct kb_audit_entry last = entry_of(device, log_of(device).next - 1);
    assert_int_equal(last.finding.purpose, KB_TO_RUN);
    assert_int_equal(last.finding.version.major, 1);
}

/* Only the log is exercised: each "boot" records `count` findings that are all news. */
static kb_status record_some(struct sim_device *device, const void *count)
{
    static struct kb_image image;

    device->audit_session = (struct kb_audit_session){0};
    for (uint32_t i = 0; i < *(const uint32_t *)count; i++) {
        image.area.address++;
        sim_observe(NULL, &(struct kb_event){.image = &image, .done = true});
    }
    return KB_OK;
}

static void expect_whole_chain(struct sim_device *device)
{
    struct kb_audit_log log = log_of(device);
    struct kb_audit_entry previous = {0};

    assert_true(log.next - log.oldest >= (log.next < HISTORY ? log.next : HISTORY));
    for (uint32_t sequence = log.oldest; sequence < log.next; sequence++) {
        struct kb_audit_entry entry;
        assert_int_equal(kb_audit_read(&log, sequence, &entry), KB_OK);
        if (sequence > log.oldest)
            assert_memory_equal(entry.link, previous.tag, sizeof entry.link);
        previous = entry;
    }
}

static void the_ring_goes_round_and_wears_evenly(void **state)
{
    struct sim_device *device = open_device(LOG);
    const uint32_t one = 1;
    (void)state;

    sim_take_wear(device);
    for (uint32_t boot = 1; boot <= 4 * 8 * CAPACITY; boot++) {
        rig_run(device, record_some, &one);
        assert_int_equal(log_of(device).next, boot);
        expect_whole_chain(device);
    }
    struct sim_wear wear = sim_take_wear(device);
    assert_in_range(wear.erases, 256, 256 * 5 / 4);
    assert_true(wear.most_of_one_sector <= wear.erases / 8 + 1);
}

static void no_run_of_power_cuts_loses_a_finished_entry(void **state)
{
    struct sim_device *device = open_device(LOG);
    uint64_t seed = 1;
    (void)state;

    for (int round = 0; round < 4000; round++) {
        uint32_t count = 1 + seeded_below(&seed, 3);
        uint32_t finished = log_of(device).next;

        for (uint32_t cuts = seeded_below(&seed, 3); cuts; cuts--) {
            device->power.cut_at = 1 + seeded_below(&seed, CAPACITY + 6);
            device->power.tear = seeded_below(&seed, TEAR_KINDS);
            assert_int_not_equal(sim_run(device, record_some, &count).end, SIM_BREACH);
        }
        rig_run(device, record_some, &count);
        assert_true(log_of(device).next >= finished + count);
        expect_whole_chain(device);
    }
}

static void a_copy_that_may_end_in_a_torn_write_is_not_the_one_kept(void **state)
{
    struct sim_device *device = open_device(LOG);
    const uint32_t three = 3;
    (void)state;

    rig_run(device, record_some, &three);
    device->power.cut_at = 2 + three; /* an erase, a page header, and the entries */
    device->power.tear = TEAR_COMPLETE;
    assert_int_equal(sim_run(device, record_some, &three).end, SIM_CUT);
    assert_int_equal(log_of(device).next, 3);
    assert_int_equal(log_of(device).generation, 0);
}

static unsigned sent;

static void count_sent(const struct kb_audit_entry *entry)
{
    sent += entry->check == kb_audit_check(entry, sizeof *entry);
}

static kb_status fail_to_erase(const struct kb_flash *flash, uint32_t address, uint32_t size)
{
    return address - 0x800 < 0x2000 ? KB_FLASH_DAMAGED
                                    : sim_flash_driver.erase(flash, address, size);
}

static void a_broken_log_stops_no_update_and_no_sink(void **state)
{
    struct sim_device *device = open_device(LOG);
    struct kb_flash_driver worn = sim_flash_driver;
    (void)state;

    worn.erase = fail_to_erase;
    device->flashes[0].flash.driver = &worn;
    device->auditor.send = count_sent;
    rig_request(device, 0, rig_image(600, "-v 2 -s 1"));
    assert_int_equal(rig_boot(device), 2);
    assert_int_equal(log_of(device).next, 0);
    assert_int_equal(sent, 3);
}

static void any_content_of_the_area_is_survived(void **state)
{
    struct sim_device *device = open_device(LOG);
    const struct kb_area *area = &device->audit_area.area;
    uint64_t seed = 2;
    (void)state;

    for (uint32_t round = 0; round < 40; round++) {
        struct kb_audit_page page = {KB_AUDIT_PAGE_FORMAT, UINT32_MAX - round / 2, round, 0};
        page.check = kb_audit_check(&page, sizeof page);
        seeded_fill(&seed, sim_bytes(area, 0), area->size);
        memcpy(sim_bytes(area, round % 8 * 1024), &page, sizeof page);
        *sim_cell(area, seeded_below(&seed, area->size)) = CELL_FAULTING;
        for (int boot = 0; boot < 3; boot++)
            assert_int_equal(rig_boot(device), 1);
    }
}

static void a_decayed_entry_costs_no_other(void **state)
{
    struct sim_device *device = open_device(LOG);
    const uint32_t five = 5;
    struct kb_audit_entry entry;
    (void)state;

    rig_run(device, record_some, &five);
    *sim_bytes(&device->audit_area.area, kb_audit_offset(&device->audit_area, 0, 2) + 9) ^= 4;
    rig_run(device, record_some, &five);

    struct kb_audit_log log = log_of(device);
    assert_int_equal(log.next, 10);
    for (uint32_t sequence = 0; sequence < 10; sequence++)
        assert_int_equal(kb_audit_read(&log, sequence, &entry),
                         sequence == 2 ? KB_ENTRY_DAMAGED : KB_OK);
}

static void a_blank_secret_is_not_used(void **state)
{
    struct sim_device *device = open_device("[board]\nsecret = 32 at 0x10000\n" LOG);
    (void)state;

    rig_boot(device);
    assert_int_equal(entry_of(device, 0).flags, KB_AUDIT_KEYED);
    memset(device->secret, 0xff, sizeof device->secret);
    rig_boot(device);
    assert_int_equal(entry_of(device, 1).flags, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_entry_tells_all_about_its_verification),
        cmocka_unit_test(a_reset_loop_stops_writing),
        cmocka_unit_test(the_old_image_is_news_again_after_a_revert),
        cmocka_unit_test(the_ring_goes_round_and_wears_evenly),
        cmocka_unit_test(no_run_of_power_cuts_loses_a_finished_entry),
        cmocka_unit_test(a_copy_that_may_end_in_a_torn_write_is_not_the_one_kept),
        cmocka_unit_test(a_broken_log_stops_no_update_and_no_sink),
        cmocka_unit_test(any_content_of_the_area_is_survived),
        cmocka_unit_test(a_decayed_entry_costs_no_other),
        cmocka_unit_test(a_blank_secret_is_not_used),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
