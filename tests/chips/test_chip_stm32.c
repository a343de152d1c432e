/* What is particular to the STM32s: ECC faults, option bytes and the L476's two banks. */
#include "chips/kit.h"
#include "chips/model/stm32.h"

enum { BANK_SIZE = 512 << 10, IN_HEADER = 0x10, IN_PAYLOAD = 0x1000 };

static void start_with_update_staged(const char *name)
{
    kit_open(name, "bootloader");
    kit_command(NULL);
    kit_stage(kit_release(2));
}

TEST(an_ecc_fault_in_an_update_refuses_it_and_the_boot_goes_on)
{
    start_with_update_staged(kit_name());
    chip_damage(chip, kit_slot(KB_SECONDARY) + IN_PAYLOAD); /* which is hashed in place */
    kit_command("reset");
    assert_printed("app: version 1.0.0\n");
    assert_printed("refused: the contents do not match");
    assert_true(chip->nmis > 0);

    kit_stage(kit_release(2));
    kit_command("reset");
    assert_printed("app: version 2.0.0, on trial");
}

TEST(an_ecc_fault_in_a_read_is_a_read_error)
{
    kit_open(L476, "bootloader");
    chip_damage(chip, kit_slot(KB_PRIMARY) + IN_HEADER);
    kit_run(NULL, "refused: a word of flash cannot be read or written\n", CHIP_PRINTED);
}

TEST(a_confirmed_image_that_decays_gives_way_to_the_other)
{
    kit_open(kit_name(), "bootloader");
    chip_program(chip, kit_slot(KB_SECONDARY), kit_release(2));
    kit_command(NULL);
    assert_printed("app: version 1.0.0\n");
    chip_damage(chip, kit_slot(KB_PRIMARY) + IN_PAYLOAD);
    kit_command("reset");
    assert_printed("app: version 2.0.0");
}

TEST(an_ecc_fault_in_the_applications_own_constants_is_not_absorbed)
{
    static const char text[] = "app: the commands are";

    kit_open(L476, "bootloader");
    kit_command(NULL);
    uint32_t address = kit_slot(KB_PRIMARY);
    while (memcmp(chip_cell(chip, address), text, sizeof text - 1) != 0)
        address++;
    chip_damage(chip, address + 8);
    kit_run("help", "app: ready\n", CHIP_HALTED);
    assert_int_equal(chip->nmis, 1);
}

TEST(nothing_starts_unless_write_protection_covers_the_bootloader)
{
    kit_open(kit_name(), "bootloader");
    chip->options.protected_pages--;
    kit_run(NULL, "app: ", CHIP_HALTED);
    assert_printed("cannot be locked");
}

TEST(nothing_starts_while_the_rom_may_boot_the_second_bank)
{
    kit_open(L476, "bootloader");
    chip->options.bfb2 = true;
    kit_run(NULL, "app: ", CHIP_HALTED);
    assert_printed("cannot be locked");
}

TEST(write_protection_over_the_state_area_stops_updates_but_not_boots)
{
    start_with_update_staged(L476);
    chip->options.protected_pages += board->state.size / chip->kind->page_size;
    kit_command("reset");
    assert_printed("app: version 1.0.0\n");
}

TEST(a_controller_that_stays_locked_or_busy_is_an_error_and_not_a_hang)
{
    start_with_update_staged(L476);
    chip->defects.stays_locked = true;
    kit_command("reset");
    assert_printed("app: version 1.0.0\n");

    chip->defects = (struct defects){.stays_busy = true};
    chip->watchdog.period = 0;
    kit_command("update 1\nx");
    assert_printed("failed: the flash does not respond");
}

TEST(errors_and_an_unlocked_controller_that_the_application_left_do_no_harm)
{
    kit_open(L476, "bootloader");
    kit_command(NULL);
    REGISTER(FLASH_SR) = SR_PGSERR;
    REGISTER(FLASH_CR) = CR_PER;
    kit_stage(kit_release(2));
    assert_int_equal(REGISTER(FLASH_CR), CR_LOCK);
}

TEST(switching_banks_copies_nothing_and_a_power_cut_in_it_loses_nothing)
{
    start_with_update_staged(L476_DUAL);
    chip->cut = (struct cut){board->state.address, board->state.size, .erase = true};
    kit_run("reset", "app: ready\n", CHIP_LOST_POWER);
    assert_printed("run 2.0.0 at 0x08010000: accepted"); /* so the second bank was on show */

    unsigned erases = chip->cells.erases;
    kit_command(NULL);
    assert_printed("app: version 2.0.0, on trial");
    assert_true(chip->now.second_bank_shown);
    assert_in_range(chip->cells.erases - erases, 1, 8); /* the state area and a trailer */
    assert_memory_equal(chip_cell(chip, kit_slot(KB_PRIMARY)), kit_release(1).data,
                        kit_release(1).size);
}

TEST(the_second_bank_is_not_shown_unless_its_bootloader_is_the_same)
{
    for (int torn = 0; torn < 2; torn++) {
        start_with_update_staged(L476_DUAL);
        uint32_t last = board->code.address + BANK_SIZE + board->code.size - 1;
        while (*chip_cell(chip, last) == 0xff)
            last--;
        if (torn)
            chip->cells.torn[(last - board->code.address) / 8] = true; /* in its ECC bits alone */
        else
            *chip_cell(chip, last) ^= 1;
        kit_command("reset");
        assert_printed("app: version 1.0.0\n");
        assert_printed("does not hold a copy of the bootloader");
        assert_false(chip->now.second_bank_shown);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOARD(an_ecc_fault_in_an_update_refuses_it_and_the_boot_goes_on, L476),
        cmocka_unit_test(an_ecc_fault_in_a_read_is_a_read_error),
        ON_BOARD(a_confirmed_image_that_decays_gives_way_to_the_other, G071),
        ON_BOARD(a_confirmed_image_that_decays_gives_way_to_the_other, L476),
        ON_BOARD(a_confirmed_image_that_decays_gives_way_to_the_other, L476_DUAL),
        cmocka_unit_test(an_ecc_fault_in_the_applications_own_constants_is_not_absorbed),
        ON_BOARD(nothing_starts_unless_write_protection_covers_the_bootloader, L476),
        cmocka_unit_test(nothing_starts_while_the_rom_may_boot_the_second_bank),
        cmocka_unit_test(write_protection_over_the_state_area_stops_updates_but_not_boots),
        cmocka_unit_test(a_controller_that_stays_locked_or_busy_is_an_error_and_not_a_hang),
        cmocka_unit_test(errors_and_an_unlocked_controller_that_the_application_left_do_no_harm),
        cmocka_unit_test(switching_banks_copies_nothing_and_a_power_cut_in_it_loses_nothing),
        cmocka_unit_test(the_second_bank_is_not_shown_unless_its_bootloader_is_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
