/* A torture is only as good as its flash: the model must object to misuse, and really tear. */
#include "storage/area.h"
#include "support/boards.h"
#include "support/rig.h"

struct operation {
    bool erase;
    uint32_t address, size;
};

static const uint8_t zeros[KB_WRITE_MAX];

static kb_status operate(struct sim_device *device, const void *argument)
{
    const struct operation *operation = argument;
    const struct kb_flash *flash = &device->flashes[0].flash;
    return operation->erase
               ? flash->driver->erase(flash, operation->address, operation->size)
               : flash->driver->program(flash, operation->address, zeros, operation->size);
}

TEST(each_rule_of_the_flash_is_enforced)
{
    static const struct {
        struct operation operation;
        const char *breach;
    } cases[] = {
        {{false, 8, 8}, ""},
        {{false, 0, 16}, "a second program"},
        {{false, 20, 8}, "not whole write units"},
        {{false, 16, 4}, "not whole write units"},
        {{false, 1016, 16}, "across a sector boundary"},
        {{false, 0x5000, 8}, "outside every area"},
        {{true, 0, 512}, "not one whole sector"},
        {{true, 512, 1024}, "not one whole sector"},
    };
    struct sim_device *device = rig_open(test_board("swap", ""));

    for (size_t i = 0; i < KB_COUNT(cases); i++) {
        assert_int_equal(sim_run(device, operate, &cases[i].operation).end,
                         i ? SIM_BREACH : SIM_RETURNED);
        assert_non_null(strstr(device->power.breach, cases[i].breach));
    }
}

enum { SEEN_ERASED = 1, SEEN_WRITTEN = 2, SEEN_BETWEEN = 4, SEEN_FAULT = 8 };

static unsigned readings(const struct sim_device *device)
{
    unsigned seen = 0;
    for (int i = 0; i < 50; i++) {
        uint64_t unit;
        if (kb_area_read(&device->config.layout.state, 0, &unit, sizeof unit) != KB_OK)
            seen |= SEEN_FAULT;
        else
            seen |= unit == UINT64_MAX ? SEEN_ERASED : unit ? SEEN_BETWEEN : SEEN_WRITTEN;
    }
    return seen;
}

TEST(each_tear_leaves_its_kind_of_damage_until_an_erase)
{
    static const unsigned expected[TEAR_KINDS] = {
        [TEAR_UNSEEN] = SEEN_ERASED,
        [TEAR_PARTIAL] = SEEN_BETWEEN,
        [TEAR_WEAK] = SEEN_ERASED | SEEN_WRITTEN | SEEN_BETWEEN,
        [TEAR_FAULTING] = SEEN_FAULT,
        [TEAR_COMPLETE] = SEEN_WRITTEN,
    };
    const struct operation program = {false, 0, 8};
    const struct operation erase = {true, 0, 1024};
    struct sim_device *device = rig_open(test_board("swap", ""));

    for (enum tear tear = 0; tear < TEAR_KINDS; tear++) {
        device->power.tear = tear;
        device->power.cut_at = 1;
        assert_int_equal(sim_run(device, operate, &program).end, SIM_CUT);
        assert_int_equal(readings(device), expected[tear]);
        assert_int_equal(sim_run(device, operate, &program).end, SIM_BREACH);

        device->power.cut_at = 1;
        assert_int_equal(sim_run(device, operate, &erase).end, SIM_CUT);
        assert_int_equal(sim_run(device, operate, &(struct operation){false, 512, 8}).end,
                         SIM_BREACH);
        assert_int_equal(rig_run(device, operate, &erase), KB_OK);
        assert_int_equal(readings(device), SEEN_ERASED);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_rule_of_the_flash_is_enforced),
        cmocka_unit_test(each_tear_leaves_its_kind_of_damage_until_an_erase),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
