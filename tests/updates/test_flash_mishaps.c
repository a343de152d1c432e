/* One failed write or one wrong reading, anywhere in a boot, changes nothing of its outcome. */
#include "keelboot/app.h"
#include "storage/state.h"
#include "support/boards.h"
#include "support/rig.h"

enum mishap { REPORTED_FAILURE, SILENT_FAILURE, WRONG_READING, MISHAPS };

/* The version that starts, or 0 if the boot is over before the mishap comes. */
static int boot_with(struct sim_device *device, enum mishap mishap, uint32_t at)
{
    struct sim_power *power = &device->power;

    power->fails_silently = mishap == SILENT_FAILURE;
    *(mishap == WRONG_READING ? &power->misread_in : &power->fail_at) = at;
    int version = rig_boot(device);
    bool came = mishap == WRONG_READING ? !power->misread_in : at <= power->operations;
    power->fail_at = power->misread_in = 0;
    return came ? version : 0;
}

/* The next two boots must start `first` and `second`. A wrong reading of a request may put both off
 * by one boot. The device is left as after the first. */
static void expect_despite_mishaps(struct sim_device *device, int running, int first, int second)
{
    const uint8_t *before = bytes_copy(device->memory, device->memory_size).data;

    for (enum mishap mishap = 0; mishap < MISHAPS; mishap++) {
        uint32_t at = 1;
        for (int version; (version = boot_with(device, mishap, at)); at++) {
            if (mishap == WRONG_READING && version == running && running < first)
                version = rig_boot(device);
            if (version != first || rig_boot(device) != second)
                fail_msg("mishap %d at %u: %d starts, on the way to %d", mishap, at, version,
                         first);
            memcpy(device->memory, before, device->memory_size);
        }
        assert_true(at > 2);
        memcpy(device->memory, before, device->memory_size);
    }
    assert_int_equal(rig_boot(device), first);
}

/* A real signature check would take all of the time. */
static kb_verdict any_signature(const struct kb_claim *claim)
{
    return kb_same(bytes_copy(claim->message, 1).data, claim->message, 1);
}

static struct sim_device *open_device(const char *board)
{
    struct sim_device *device = rig_open(board);
    struct kb_key *key = allocate(sizeof *key);

    *key = device->config.trust.keys[0];
    key->verify = any_signature;
    sim_trust(device, (struct kb_trust){.keys = key, .key_count = 1});
    return device;
}

static struct sim_device *with_request(const char *strategy)
{
    struct sim_device *device = open_device(test_board(strategy, ""));

    rig_program(device, 0, rig_image(900, "-v 1"));
    assert_int_equal(rig_boot(device), 1);
    rig_request(device, 0, rig_image(1300, "-v 2"));
    return device;
}

TEST(a_trial_keeps_its_way_back)
{
    static const char *const strategies[] = {"swap", "direct"};

    for (size_t i = 0; i < KB_COUNT(strategies); i++) {
        struct sim_device *device = with_request(strategies[i]);
        expect_despite_mishaps(device, 1, 2, 1);
        expect_despite_mishaps(device, 2, 1, 1);
    }
}

TEST(a_confirmation_counts)
{
    struct sim_device *device = with_request("swap");

    assert_int_equal(rig_boot(device), 2);
    rig_confirm(device);
    expect_despite_mishaps(device, 2, 2, 2);
}

TEST(an_overwrite_comes_to_its_end)
{
    expect_despite_mishaps(with_request("overwrite"), 1, 2, 2);
}

/* A swap that went on from an earlier step would copy from sectors that it has overwritten. */
TEST(a_wrong_reading_beside_a_weak_mark_loses_no_step)
{
    enum { STEPS = 6 };
    struct sim_device *device = rig_open(test_board("swap", ""));
    const struct kb_layout *layout = &device->config.layout;
    struct kb_state state;
    uint32_t last = 0;

    kb_state_load(&state, layout);
    assert_int_equal(kb_state_save(&state), KB_OK);
    for (unsigned step = 0; step < STEPS; step++) {
        last = state.mark;
        assert_int_equal(kb_state_advance(&state), KB_OK);
    }
    *sim_cell(&layout->state, last) = CELL_WEAK;
    for (uint32_t turn = 0; turn < 10000; turn++) {
        device->power.misread_in = 1 + turn % 100;
        kb_state_load(&state, layout);
        assert_in_range(state.now.head.step, STEPS - 1, STEPS);
    }
}

static struct kb_report report_of(struct sim_device *device)
{
    struct kb_report report;

    assert_int_equal(kb_read_report(&device->config.layout, 0, &report), KB_OK);
    return report;
}

static uint32_t staged_at(const struct sim_device *device)
{
    return device->slots[0].places[device->config.layout.staging_place];
}

TEST(a_wrong_reading_does_not_misname_a_refused_image)
{
    struct sim_device *device = with_request("swap");

    rig_request(device, 0, rig_image(1300, "-v 2.0.0+7"));
    *sim_bytes(&device->slots[0].slot[KB_SECONDARY], staged_at(device) + 100) ^= 1;
    const uint8_t *before = bytes_copy(device->memory, device->memory_size).data;
    /* A reading can be wrong in several ways, so each gets that many turns. */
    for (uint32_t turn = 0; boot_with(device, WRONG_READING, 1 + turn / 8); turn++) {
        assert_int_equal(rig_boot(device), 1);
        rig_expect_report(device, 0, KB_REFUSED, 2, report_of(device).reason);
        assert_int_equal(report_of(device).version.build, 7);
        memcpy(device->memory, before, device->memory_size);
    }
}

TEST(a_torn_header_does_not_misname_an_update)
{
    struct sim_device *device = with_request("swap");
    uint32_t build = staged_at(device) + offsetof(struct kb_header, version.build);

    *sim_cell(&device->slots[0].slot[KB_SECONDARY], build) = CELL_WEAK;
    const uint8_t *before = bytes_copy(device->memory, device->memory_size).data;
    for (unsigned turn = 0; turn < 500; turn++) {
        rig_boot(device);
        if (report_of(device).outcome != KB_REFUSED)
            assert_int_equal(report_of(device).version.build, 0);
        memcpy(device->memory, before, device->memory_size);
    }
}

/* A weak word may read as all ones where it is judged, and as it was signed where it is hashed. */
TEST(a_weak_cell_does_not_lift_a_stand_in_over_a_floor)
{
    enum { PAYLOAD = 96, COUNTER = sizeof(struct kb_header) + PAYLOAD + 2 * KB_TLV_PREFIX };
    static const struct {
        const char *update, *newer;
        uint32_t weak;
    } floors[] = {{"", "-v 2 -s 1", offsetof(struct kb_header, version)},
                  {"allow-rollback = yes", "-v 2 -s 2", COUNTER}};

    for (size_t i = 0; i < KB_COUNT(floors); i++) {
        struct sim_device *device = open_device(
            text_of("[board]\nshared = 512 at 0x20000000\n"
                    "[flash]\naddress = 0\nsectors = 8 x 1K\nwrite-size = 4\n"
                    "[update]\nstrategy = direct\nstate = 2K at 0\ncounter = state\n%s\n"
                    "[image]\nprimary = 2K at 0x1000\nsecondary = 2K at 0x1800\n",
                    floors[i].update));
        const struct kb_area *slots = device->slots[0].slot;

        rig_program(device, 0, rig_image(PAYLOAD, "-v 1 -s 1"));
        assert_int_equal(rig_boot(device), 1);
        rig_request(device, 0, rig_image(PAYLOAD, floors[i].newer));
        assert_int_equal(rig_boot(device), 2);
        rig_confirm(device);
        assert_int_equal(rig_boot(device), 2);
        *sim_bytes(&slots[KB_SECONDARY], 0) ^= 1;
        *sim_cell(&slots[KB_PRIMARY], floors[i].weak) = CELL_WEAK;
        for (unsigned turn = 0; turn < 3000; turn++)
            assert_true(rig_boot(device) < 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trial_keeps_its_way_back),
        cmocka_unit_test(a_confirmation_counts),
        cmocka_unit_test(an_overwrite_comes_to_its_end),
        cmocka_unit_test(a_wrong_reading_beside_a_weak_mark_loses_no_step),
        cmocka_unit_test(a_wrong_reading_does_not_misname_a_refused_image),
        cmocka_unit_test(a_torn_header_does_not_misname_an_update),
        cmocka_unit_test(a_weak_cell_does_not_lift_a_stand_in_over_a_floor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
