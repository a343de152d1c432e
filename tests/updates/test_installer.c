/* The move from MCUboot, with a cut in each flash operation. The programs are stand-in bytes. */
#include "board/mcuboot.h"
#include "installer/fielded.h"
#include "installer/payload.h"
#include "sim/stages.h"
#include "storage/trailer.h"

/* Last, since cmocka defines fail(). */
#include "support/rig.h"

#define FLASH "[board]\ncore = m4\n[flash]\naddress = 0\nsectors = 40 x 4K\nwrite-size = 8\n"
#define IMAGE "[image]\nheader-size = 32\nprimary = 20K at 0x8000\nsecondary = 24K at 0xd000\n"
#define CODE  "[bootloader]\ncode = 8K at 0\n"
#define SWAP  "[update]\nstrategy = swap\nstate = 8K at 0x2000\ncounter = state\n"
#define OLD   "[mcuboot]\ncode = 16K at 0\nmode = swap-"
#define BEHIND                                                                                     \
    FLASH "[bootloader]\ncode = 4K at 0x8000\n"                                                    \
          "[update]\nstrategy = swap\nstate = 8K at 0x9000\n"                                      \
          "[image]\nheader-size = 32\nprimary = 12K at 0xb000\nsecondary = 16K at 0x11000\n"       \
          "[mcuboot]\ncode = 16K at 0\nlocked = yes\nprimary = 28K at 0x8000\n"                    \
          "secondary = 28K at 0xf000\nmode = swap-"

static const char *const layouts[] = {
    FLASH CODE SWAP IMAGE OLD "move",
    BEHIND "move",
    BEHIND "offset",
    FLASH CODE "[update]\nstrategy = overwrite\nallow-rollback = yes\n" IMAGE OLD "offset",
    FLASH "[stages]\nfirst = 4K at 0\nrecord = 4K at 0x1000\nsecond-copy = 8K at 0x6000\n"
          "version = 1\n[bootloader]\ncode = 8K at 0x4000\n" SWAP IMAGE OLD "scratch",
};

enum { REPLACING, BEHIND_MOVE, BEHIND_OFFSET, REPLACING_OFFSET, RESETS_MAX = 4 };

static const struct board *board;
static struct fielded *fielded;
static struct sim_device *device;
static struct kb_plan plan;

struct moment {
    struct fielded fielded;
    struct bytes memory;
};

static struct moment now(void)
{
    return (struct moment){*fielded, bytes_copy(device->memory, device->memory_size)};
}

static void go_back_to(const struct moment *moment)
{
    *fielded = moment->fielded;
    memcpy(device->memory, moment->memory.data, moment->memory.size);
}

static uint8_t *noise(size_t size, uint64_t seed)
{
    uint8_t *bytes = allocate(size);
    seeded_fill(&seed, bytes, size);
    return bytes;
}

static struct bytes for_mcuboot(struct bytes payload)
{
    return rig_sign(payload, "-v 9 -s 9 -F 0x8020");
}

/* Real signatures would take all the time. */
static kb_verdict take_any_signature(const struct kb_claim *claim)
{
    return kb_same(claim->key, bytes_copy(claim->key, 4).data, 4);
}

/* The exception that keelboot/port.h makes, for the two words that no erase comes before. */
static bool is_flag(const struct kb_flash *flash, uint32_t address)
{
    const struct kb_area *primary = &fielded->installer.primary;
    uint32_t image_ok = primary->size - kb_trailer_depth(&board->config.layout, KB_IMAGE_OK);

    (void)flash;
    return address == (board->mcuboot.locked ? primary->address + image_ok : KB_GATE_MARK);
}

static void deliver(size_t layout)
{
    static struct kb_key key;
    const struct bytes earlier = rig_image(5000, "-v 3 -s 3");

    key = rig_open(FLASH SWAP IMAGE)->config.trust.keys[0];
    key.verify = take_any_signature;
    board = board_parse("board.ini", bytes_of_text(layouts[layout]));

    uint8_t *bootloader = noise(3000, 1);
    struct installer_parts parts = {.program = {noise(600, 2), 600},
                                    .bootloader = {bootloader, 3000},
                                    .application = rig_image(3000, "-v 4 -s 4"),
                                    .mcuboot = {noise(9000, 3), 9000}};
    if (board->mcuboot.locked)
        parts.bootloader = for_mcuboot(parts.bootloader);
    else
        parts.gate = (struct bytes){noise(900, 4), 900};
    if (board->config.stages) {
        parts.first_stage = (struct bytes){noise(500, 5), 500};
        sim_write_opening(bootloader, &board->stages.host->places.copy[0], board->stages.nameplate);
    }

    const struct bytes installer = for_mcuboot(installer_payload(board, &parts));
    plan = installer_plan(installer);
    fielded = fielded_open(board, &(struct board_trust){.trust = {.keys = &key, .key_count = 1}},
                           parts.mcuboot, installer, earlier);
    device = fielded->device;
    device->power.forgives = is_flag;
}

static enum sim_end reset(uint32_t cut_at, enum tear tear)
{
    device->power.cut_at = cut_at;
    device->power.tear = tear;
    enum sim_end end = fielded_reset(fielded).end;
    assert_string_equal(device->power.breach, "");
    return end;
}

/* Who starts an application once the power holds. If keelboot does, all must be as after no cut. */
static enum runner outcome(void)
{
    unsigned resets = RESETS_MAX;
    struct kb_report report;

    do
        reset(0, 0);
    while (fielded->ran == RAN_INSTALLER && --resets);
    if (fielded->ran != RAN_KEELBOOT)
        return fielded->ran;

    assert_int_equal(rig_boot(device), board->mcuboot.locked ? 4 : 3);
    do /* keelboot stores its state anew when a weak word there shows */
        reset(0, 0);
    while (device->power.operations && --resets);
    assert_int_equal(fielded->ran, RAN_KEELBOOT);
    assert_int_equal(device->power.operations, 0);
    if (board->state.size) {
        assert_int_equal(kb_read_report(&device->config.layout, 0, &report), KB_OK);
        assert_int_equal(report.outcome, KB_INSTALLED);
    }
    return RAN_KEELBOOT;
}

static bool was_cut_in_window(void)
{
    return device->power.mishap < plan.first_sector.size && device->power.mishap != KB_GATE_MARK;
}

static unsigned fatal_cuts;

/* Cuts each operation from here to the application's start, and after each cut does so again. */
static void cut_everywhere(unsigned cuts, enum tear tear) /* NOLINT(misc-no-recursion) */
{
    do {
        const struct moment before = now();

        for (uint32_t cut_at = 1; reset(cut_at, tear) == SIM_CUT; cut_at++) {
            const struct moment after = now();
            bool in_window = was_cut_in_window();
            enum runner runner = outcome();

            if (runner == RAN_NOTHING) {
                assert_true(in_window);
                fatal_cuts++;
            } else if (runner != RAN_KEELBOOT) { /* only the very first operation can be undone */
                assert_int_equal(runner, RAN_EARLIER_APPLICATION);
                assert_int_equal(cut_at, 1);
            } else if (cuts > 1) {
                go_back_to(&after);
                cut_everywhere(cuts - 1, (tear + cut_at) % TEAR_KINDS);
            }
            go_back_to(&before);
            release(after.memory.data);
        }
        release(before.memory.data);
    } while (fielded->ran == RAN_INSTALLER);
}

TEST(only_a_cut_in_the_first_sector_is_fatal_and_behind_mcuboot_none_is)
{
    for (size_t layout = 0; layout < KB_COUNT(layouts); layout++) {
        deliver(layout);
        const struct moment start = now();

        fatal_cuts = 0;
        for (enum tear tear = 0; tear < TEAR_KINDS; tear++) {
            go_back_to(&start);
            cut_everywhere(1, tear);
        }
        /* The erase, the warrant, and the gate in two parts; a few tears leave those whole. */
        if (board->mcuboot.locked)
            assert_int_equal(fatal_cuts, 0);
        else
            assert_in_range(fatal_cuts, 3 * TEAR_KINDS, 4 * TEAR_KINDS);
    }
}

TEST(a_second_cut_adds_no_fatal_moment)
{
    for (size_t layout = REPLACING; layout <= BEHIND_MOVE; layout++) {
        deliver(layout);
        cut_everywhere(2, TEAR_WEAK);
    }
}

TEST(behind_mcuboot_nothing_is_erased_on_a_confirmation_that_is_weak)
{
    for (size_t layout = BEHIND_MOVE; layout <= BEHIND_OFFSET; layout++) {
        deliver(layout);
        reset(1, TEAR_WEAK);
        const struct moment weak = now();

        for (uint32_t seed = 0; seed < 60; seed++) {
            go_back_to(&weak);
            device->power.seed = seed;
            reset(1 + seed % 6, TEAR_PARTIAL);
            assert_int_equal(outcome(), RAN_EARLIER_APPLICATION);
        }
    }
}

TEST(the_window_opens_once)
{
    deliver(REPLACING);
    reset(12, TEAR_PARTIAL);
    assert_false(was_cut_in_window());
    assert_int_equal(outcome(), RAN_KEELBOOT);
    assert_int_equal(device->flashes[0].erases[0], 1);
}

TEST(one_write_that_fails_or_one_wrong_reading_does_no_harm)
{
    for (size_t layout = REPLACING; layout <= BEHIND_MOVE; layout++) {
        deliver(layout);
        const struct moment start = now();

        for (uint32_t at = 1; at < 400; at++) {
            go_back_to(&start);
            *(at < 30 ? &device->power.fail_at : &device->power.misread_in) =
                at < 30 ? at : 3 * (at - 29);
            reset(0, 0);
            device->power.fail_at = device->power.misread_in = 0;
            assert_in_set(outcome(), ((const uintmax_t[]){RAN_KEELBOOT, RAN_EARLIER_APPLICATION}),
                          2);
        }
    }
}

static void expect_refusal(const char *reason)
{
    reset(0, 0);
    assert_non_null(fielded->obstacle);
    assert_non_null(strstr(fielded->obstacle, reason));
    assert_int_equal(device->power.operations, 0);
}

static uint32_t locked_address;

static bool is_locked(uint32_t first, uint32_t last)
{
    return first <= locked_address && locked_address <= last;
}

TEST(a_lock_on_any_sector_that_it_needs_stops_the_installer)
{
    for (locked_address = 0; locked_address < 0x8000; locked_address += 0x1000) {
        deliver(KB_COUNT(layouts) - 1);
        fielded->installer.is_locked = is_locked;
        expect_refusal("is locked");
        assert_int_equal(outcome(), RAN_EARLIER_APPLICATION);
    }
}

static void have_another_mcuboot(void)
{
    *sim_bytes(&fielded->code, 8999) ^= 1;
    fielded->mcuboot = bytes_copy(sim_bytes(&fielded->code, 0), 9000);
}

TEST(whatever_is_off_nothing_is_written)
{
    for (size_t layout = REPLACING; layout <= BEHIND_MOVE; layout++) {
        deliver(layout);
        have_another_mcuboot();
        expect_refusal("another bootloader");
        assert_int_equal(outcome(), RAN_EARLIER_APPLICATION);

        deliver(layout);
        fielded->installer.primary.size -= 4096;
        expect_refusal("does not end where");

        deliver(layout);
        *sim_bytes(&fielded->secondary, 0) ^= 1;
        expect_refusal("secondary slot is not where");

        deliver(layout);
        *sim_bytes(&fielded->installer.primary, 1000) ^= 1;
        fielded->installer_image.size = 1000;
        expect_refusal("is damaged");

        deliver(layout);
        device->config.trust.key_count = 0;
        expect_refusal("signed");
    }
    deliver(REPLACING);
    *sim_bytes(&fielded->secondary, 1000) ^= 1;
    expect_refusal("altered");
}

static kb_status confirm(struct sim_device *target, const void *slot)
{
    return kb_trailer_set(&target->config.layout, slot, KB_IMAGE_OK);
}

TEST(an_installer_that_was_sent_as_permanent_goes_on_or_gives_the_device_back)
{
    for (size_t layout = 0; layout < KB_COUNT(layouts); layout++) {
        deliver(layout);
        rig_run(device, confirm, &fielded->installer.primary);
        const struct moment start = now();
        assert_int_equal(outcome(), RAN_KEELBOOT);

        for (uint32_t cut_at = 0; cut_at <= 3; cut_at++) {
            go_back_to(&start);
            have_another_mcuboot();
            reset(cut_at, TEAR_PARTIAL);
            assert_int_equal(outcome(), RAN_EARLIER_APPLICATION);
        }
    }
}

TEST(a_cut_in_the_last_write_of_mcuboots_swap_strands_no_device)
{
    for (size_t layout = REPLACING; layout <= BEHIND_OFFSET; layout++) {
        deliver(layout);
        const struct kb_area *primary = &fielded->installer.primary;
        *sim_bytes(primary, primary->size - kb_trailer_depth(&board->config.layout, KB_COPY_DONE)) =
            0x55;
        const struct moment start = now();
        assert_int_equal(outcome(), RAN_KEELBOOT);

        go_back_to(&start);
        have_another_mcuboot();
        assert_int_equal(outcome(), RAN_EARLIER_APPLICATION);
    }
}

static kb_status install(struct sim_device *target, const void *argument)
{
    (void)target, (void)argument;
    fielded->obstacle = kb_install(&fielded->installer);
    return KB_OK;
}

TEST(an_installer_never_runs_again)
{
    deliver(REPLACING);
    assert_int_equal(outcome(), RAN_KEELBOOT);
    rig_request(device, 0, fielded->installer_image);
    assert_int_equal(rig_boot(device), 3);
    rig_expect_report(device, 0, KB_REFUSED, 9, KB_ADDRESS);

    rig_program(device, 0, fielded->installer_image);
    reset(0, 0);
    assert_int_equal(fielded->ran, RAN_KEELBOOT);
    rig_run(device, install, NULL); /* as after a glitch in the gate */
    assert_string_equal(fielded->obstacle, "the device has been moved already");
    assert_int_equal(device->power.operations, 0);
}

TEST(even_without_its_mark_the_gate_starts_nothing_else_from_the_slot)
{
    deliver(REPLACING);
    assert_int_equal(outcome(), RAN_KEELBOOT);
    memset(sim_bytes(&fielded->code, KB_GATE_MARK), 0xff, KB_GATE_UNIT_MAX);
    reset(0, 0);
    assert_int_equal(fielded->ran, RAN_KEELBOOT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_cut_in_the_first_sector_is_fatal_and_behind_mcuboot_none_is),
        cmocka_unit_test(a_second_cut_adds_no_fatal_moment),
        cmocka_unit_test(behind_mcuboot_nothing_is_erased_on_a_confirmation_that_is_weak),
        cmocka_unit_test(the_window_opens_once),
        cmocka_unit_test(one_write_that_fails_or_one_wrong_reading_does_no_harm),
        cmocka_unit_test(a_lock_on_any_sector_that_it_needs_stops_the_installer),
        cmocka_unit_test(whatever_is_off_nothing_is_written),
        cmocka_unit_test(an_installer_that_was_sent_as_permanent_goes_on_or_gives_the_device_back),
        cmocka_unit_test(a_cut_in_the_last_write_of_mcuboots_swap_strands_no_device),
        cmocka_unit_test(an_installer_never_runs_again),
        cmocka_unit_test(even_without_its_mark_the_gate_starts_nothing_else_from_the_slot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
