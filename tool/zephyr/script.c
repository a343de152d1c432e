#include "zephyr/script.h"

#include "board/generate.h"
#include "board/hidden_key.h"
#include "board/locks.h"
#include "board/settings.h"

enum { DRIVER_STACK = 1 << 10 }; /* for Zephyr's start-up and drivers; a rule of thumb */

static void print_symbols(struct buffer *out, const struct board *board)
{
    buffer_printf(out, "kb_code_start = 0x%08x;\nkb_code_end = 0x%08x;\n", board->code.address,
                  board->code.address + board->code.size);
    buffer_printf(out, "kb_tcm_start = kb_code_start;\nkb_tcm_end = kb_code_end;\n"
                       "kb_hot_start = kb_code_start;\nkb_hot_end = kb_code_start;\n"
                       "kb_hot_load = kb_code_start;\n");

    /* Without VTOR, the first word of RAM tells Zephyr's vectors where to forward to. */
    buffer_printf(out, "kb_forward_to = ABSOLUTE(_image_ram_start);\n");
    buffer_printf(out, "kb_ram_start = ABSOLUTE(_image_ram_start) + %u;\n", board->vtor ? 0 : 16);
    buffer_printf(out, "kb_stack_top = (ABSOLUTE(_image_ram_end) + 15) & ~15;\n");
}

static void print_assertions(struct buffer *out, const struct board *board, unsigned stack)
{
    struct board_range code = hidden_key_rest_of_code(board);

    buffer_printf(out,
                  "ASSERT(__rom_region_start == kb_code_start,\n"
                  "       \"the bootloader is not linked for `code`; choose boot_partition as its "
                  "zephyr,code-partition\")\n");
    buffer_printf(out,
                  "ASSERT(_flash_used <= %u,\n"
                  "       \"the bootloader is larger than the %s that are left for its code; use "
                  "`variant = small`, or enlarge boot_partition\")\n",
                  code.size, size_text(code.size));
    buffer_printf(out,
                  "ASSERT(CONFIG_MAIN_STACK_SIZE >= %u,\n"
                  "       \"put CONFIG_MAIN_STACK_SIZE=%u into sysbuild/keelboot.conf\")\n",
                  stack, stack);
    buffer_printf(out, "ASSERT(!DEFINED(CONFIG_KEELBOOT_GUARD_DRIVERS) || __ramfunc_size == 0,\n"
                       "       \"a driver runs from RAM; put CONFIG_KEELBOOT_GUARD_DRIVERS=n into "
                       "sysbuild/keelboot.conf\")\n");
    if (board->shared.size)
        buffer_printf(out,
                      "ASSERT(kb_stack_top <= 0x%08x || kb_forward_to >= 0x%08x,\n"
                      "       \"the bootloader's variables overlap `shared`; move that to the end "
                      "of RAM\")\n",
                      board->shared.address, board->shared.address + board->shared.size);
}

const char *zephyr_bootloader_script(const struct board *board, const struct board_trust *trust)
{
    static const char *const keys[] = {"ram", "tcm"};
    struct buffer out = {0};

    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (settings_given(board, "bootloader", keys[i]))
            fail("%s: %s: Zephyr lays out this bootloader's memory; remove the line",
                 settings_place(board, "bootloader", keys[i]), keys[i]);

    if (locks_hide_first_page(board))
        fail("%s: hide: Zephyr puts code into the first page; remove the line, or build with "
             "keelboot_add_bootloader()",
             settings_place(board, "board", "hide"));

    buffer_printf(&out, GENERATED_BANNER);
    print_symbols(&out, board);
    print_assertions(&out, board, bootloader_stack_reserve(board, trust) + DRIVER_STACK);
    buffer_printf(&out, "%s", hidden_key_section(board, NULL));
    return buffer_text(&out);
}
