/* A staged bootloader in a flash that fails, or that does not give the same bytes twice. */
#include "sim/stages.h"
#include "storage/area.h"
#include "support/failing_flash.h"
#include "torture/field.h"
#include "torture/stand_ins.h"

/* Last, since cmocka defines fail(). */
#include "support/test.h"

enum { BUILD_SIZE = 1024, ALTERED_AT = sizeof(struct kb_header) + BUILD_SIZE + 700 };

/* A flash that is dead for these has no code to run either. */
enum { FIRST_STAGE_READS = 3 };

static struct sim_device *device;
static uint8_t *staged;
static uint8_t genuine;
static const uint8_t *second_build;

static const struct kb_header proper = {.magic = KB_IMAGE_MAGIC,
                                        .header_size = sizeof proper,
                                        .payload_size = 2 * BUILD_SIZE,
                                        .flags = KB_FLAGS_BOOTLOADER};

/* The altered byte is there only while the spare copy is being written. */
static void tamper(void)
{
    const struct kb_area *spare = &device->stages.places.copy[1];
    bool is_copying =
        device->power.operations && *sim_cell(spare, BUILD_SIZE - 1) != CELL_PROGRAMMED;

    *staged = is_copying ? (uint8_t)~genuine : genuine;
}

static kb_status download(struct sim_device *target, const void *argument)
{
    assert_int_equal(sim_stage(target, argument), KB_OK);
    return kb_request(&target->config.layout, 0, KB_REQUEST_TRIAL);
}

static void stage(struct kb_header header)
{
    struct field *field = field_open(board_load(KEELBOOT_SOURCE "/tests/layouts/swap-stages.ini"));
    struct release release = field_update(field, 0, 1, BUILD_SIZE);
    struct buffer image = {0};

    device = field->device;
    field_renew(field);
    field_probe(field, release_add(&field->catalog, &field->terms, release), false);
    field_boot(field);

    struct kb_nameplate nameplate = device->nameplate;
    nameplate.version.major++;
    nameplate.copy = 1;
    buffer_append(&image, (struct bytes){(const uint8_t *)&header, sizeof header});
    buffer_fill(&image, 0, BUILD_SIZE);
    sim_write_opening(buffer_fill(&image, 0, BUILD_SIZE), &device->stages.places.copy[1],
                      &nameplate);
    image.size = sizeof header + kb_min(header.payload_size, 2 * BUILD_SIZE);
    buffer_fill(&image, 0, sizeof header + header.payload_size - image.size);
    buffer_append(&image, stand_ins_sign(buffer_bytes(&image), false));
    sim_run(device, download, &(struct sim_download){0, image.data, image.size});
    second_build = image.data + sizeof header + BUILD_SIZE;
}

static struct kb_report offer(struct kb_header header, void (*at_each_access)(void))
{
    struct kb_report report;

    stage(header);
    const struct kb_slots *slots = &device->slots[0];
    staged = sim_bytes(&slots->slot[KB_SECONDARY],
                       slots->places[device->config.layout.staging_place] + ALTERED_AT);
    genuine = *staged;
    device->flashes[0].flash.keep_alive = at_each_access;
    assert_int_equal(sim_run(device, sim_boot, NULL).end, SIM_RETURNED);
    kb_read_bootloader_report(&device->config.layout, &report);
    return report;
}

TEST(what_was_copied_is_verified_and_not_only_what_was_staged)
{
    assert_int_equal(offer(proper, NULL).outcome, KB_ON_TRIAL);

    struct kb_report report = offer(proper, tamper);
    assert_int_equal(report.outcome, KB_REFUSED);
    assert_int_equal(report.reason, KB_DIGEST);
    assert_false(kb_has_vectors(&device->stages.places.copy[1]));
}

static void expect_refusal(uint32_t flags, uint32_t build_size, kb_status reason)
{
    struct kb_header header = proper;

    header.flags |= flags;
    header.payload_size = 2 * build_size;
    assert_int_equal(offer(header, NULL).reason, reason);
    assert_false(kb_has_vectors(&device->stages.places.copy[1]));
}

TEST(a_signed_bootloader_that_cannot_be_copied_as_it_is_is_refused)
{
    expect_refusal(0, KB_WRITE_MAX, KB_BOOTLOADER_FORM);
    expect_refusal(0, device->stages.places.copy[1].size + 8, KB_BOOTLOADER_FORM);
    expect_refusal(0, BUILD_SIZE - 8, KB_BOOTLOADER_FORM); /* no nameplate lies where one should */
    expect_refusal(KB_FLAG_LZMA2, BUILD_SIZE, KB_COMPRESSED);
    expect_refusal(KB_FLAG_AES128, BUILD_SIZE, KB_ENCRYPTED);
}

static void expect_start(void)
{
    const struct kb_area *second = &device->stages.places.copy[1];
    struct sim_result result = sim_run(device, sim_boot, NULL);

    assert_int_equal(result.end, SIM_RETURNED);
    assert_int_equal(result.status, KB_OK);
    if (device->nameplate.copy == 1)
        assert_memory_equal(sim_bytes(second, 0), second_build, BUILD_SIZE);
}

/* Fails each access of the next boot: once, for more writes than any retry, and for good. The
 * device must then come to rest on bootloader `version`, and is left as that boot leaves it
 * unharmed. */
static void expect_despite_failures(unsigned version)
{
    static const struct failing_flash manners[] = {
        {.how = KB_FLASH_DAMAGED, .length = 1},
        {.how = KB_FLASH_DAMAGED, .length = 8, .spares_reads = true},
        {.how = KB_FLASH_DEAD, .first = FIRST_STAGE_READS}};
    const uint8_t *before = bytes_copy(device->memory, device->memory_size).data;
    sim_action *const boot = sim_boot;

    for (size_t i = 0; i < KB_COUNT(manners); i++) {
        failing_flash = manners[i];
        do {
            failing_flash.first++;
            if (sim_run(device, failing_flash_run, &boot).end != SIM_RETURNED)
                fail_msg("manner %zu at access %u: %s", i, failing_flash.first,
                         device->power.breach);
            for (unsigned boots = 0; boots < device->config.trial_boots + 2U; boots++)
                expect_start();
            if (device->nameplate.version.major != version)
                fail_msg("manner %zu at access %u: the wrong bootloader", i, failing_flash.first);
            memcpy(device->memory, before, device->memory_size);
        } while (failing_flash.first <= failing_flash.count);
    }
    expect_start();
}

TEST(no_failure_of_the_flash_keeps_an_unconfirmed_successor)
{
    stage(proper);
    for (unsigned boots = 0; boots <= device->config.trial_boots; boots++)
        expect_despite_failures(1);
    assert_false(kb_has_vectors(&device->stages.places.copy[1]));
}

TEST(no_failure_of_the_flash_loses_a_confirmed_successor)
{
    offer(proper, NULL);
    assert_int_equal(sim_run(device, sim_confirm, NULL).status, KB_OK);
    expect_despite_failures(2);
    assert_false(kb_has_vectors(&device->stages.places.copy[0]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_was_copied_is_verified_and_not_only_what_was_staged),
        cmocka_unit_test(a_signed_bootloader_that_cannot_be_copied_as_it_is_is_refused),
        cmocka_unit_test(no_failure_of_the_flash_keeps_an_unconfirmed_successor),
        cmocka_unit_test(no_failure_of_the_flash_loses_a_confirmed_successor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
