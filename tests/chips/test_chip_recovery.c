/* Each board's button and UART, as serial recovery uses them. */
#include "chips/kit.h"
#include "recovery/frame.h"

static struct buffer line;

static void put(uint8_t byte)
{
    buffer_fill(&line, byte, 1);
}

/* An SMP write with an empty map: "reset" of the OS group. */
static struct bytes reset_request(void)
{
    uint8_t frame[] = {0, 0, 2, 0, 0, 1, 0, 0, 7, 5, 0xa0, 0, 0};

    line = (struct buffer){0};
    kb_frame_send(frame, sizeof frame - KB_FRAME_OVERHEAD, put);
    return buffer_bytes(&line);
}

TEST(the_button_starts_recovery_which_answers_and_resets)
{
    kit_open(kit_name(), "bootloader");
    chip->button_pressed = true;
    chip->input = reset_request();
    kit_run(NULL, "\x06\x09", CHIP_PRINTED); /* a frame's start */
    assert_null(strstr(chip->output, "app: "));

    chip->button_pressed = false;
    kit_command(NULL);
    assert_printed("app: version 1.0.0\n");
    assert_int_equal(chip->watchdog_resets, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOARD(the_button_starts_recovery_which_answers_and_resets, NRF52840_DK),
        ON_BOARD(the_button_starts_recovery_which_answers_and_resets, G071),
        ON_BOARD(the_button_starts_recovery_which_answers_and_resets, L476),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
