#include "board/port.h"

#include <string.h>

#include "board/flash_facts.h"
#include "board/generate.h"
#include "board/memory_map.h"
#include "board/settings.h"

enum { SYSTEM_VECTORS = 16, LEAST_VTOR_ALIGNMENT = 128, ARMV6M_INTERRUPTS = 32 };
enum { STM32_WATCHDOG_MS_MAX = 32768 };

/* Where the file does not say, the flash driver may show which chip it is. */
static uint32_t interrupts_of(const struct board *board)
{
    const char *driver = board->flashes[0].driver;

    if (board->interrupts)
        return board->interrupts;
    if (board->core == CORE_M4 && strcmp(driver, "kb_stm32l4_flash") == 0)
        return 82;
    return board->core == CORE_M4 && strcmp(driver, "kb_nrf51_flash") == 0 ? 48 : 32;
}

/* VTOR takes a multiple of the table's size, rounded up to a power of two. */
static uint32_t vector_alignment(const struct board *board)
{
    uint32_t unit = LEAST_VTOR_ALIGNMENT;

    while (unit < 4 * (SYSTEM_VECTORS + interrupts_of(board)))
        unit *= 2;
    return board->vtor && board_is_cortex_m(board) ? unit : 4;
}

static void check_vector_tables(const struct board *board)
{
    const struct board_image *image = &board->images[0];
    uint32_t unit = vector_alignment(board);

    for (unsigned slot = KB_PRIMARY; slot <= KB_SECONDARY; slot++) {
        uint32_t table = board_home(board, 0, slot) + image->header_size;
        if (table % unit)
            ini_fail(image->section, "header-size",
                     "the vector table would lie at 0x%08x, and the core needs a multiple of %u; "
                     "change `header-size`, usually to 0x%x",
                     table, unit, unit > 0x200 ? unit : 0x200);
    }
}

static void refuse_unless_cortex_m(const struct board *board, const char *kind, const char *key)
{
    if (!board_is_cortex_m(board))
        settings_refuse(board, kind, key, "only a Cortex-M has a use for this; remove the line");
}

/* Whatever an application can write must stay unable to run under the bootloader's guard. */
static void check_rom(const struct board *board)
{
    const struct board_range *rom = &board->rom;

    if (rom->size && (rom->address % 32 || rom->size % 32))
        ini_fail(rom->entry->section, "rom",
                 "rom: the size and the address must be multiples of 32; round them");
    if (rom->size && !memory_map_is_own(board, rom))
        ini_fail(rom->entry->section, "rom",
                 "rom: this overlaps RAM, `code` or an area of flash, where the guard would then "
                 "let anything run; give the range of the chip's ROM alone");
}

/* No call of a flash driver feeds the watchdog, whose own clock may run half as fast again. A
 * device whose erases end in a reset could never finish an update. */
static void check_watchdog(const struct board *board)
{
    const struct flash_facts *facts = flash_facts_of(board);
    uint32_t erase_ms = facts ? (facts->erase_us + 999) / 1000 : 0;
    const char *place = settings_place(board, "bootloader", "watchdog-ms");

    if (!board->watchdog_ms)
        return;
    if (strstr(" kb_stm32_watchdog kb_stm32h7_watchdog ", text_of(" %s ", board->watchdog)) &&
        board->watchdog_ms > STM32_WATCHDOG_MS_MAX)
        fail("%s: watchdog-ms: an STM32's watchdog waits at most %d ms; lower the number", place,
             STM32_WATCHDOG_MS_MAX);
    if (board->watchdog_ms < erase_ms * 3 / 2)
        fail("%s: watchdog-ms: an erase can take %u ms, and would end in a reset; make this at "
             "least %u",
             place, erase_ms, erase_ms * 3 / 2);
}

void port_check(const struct board *board)
{
    refuse_unless_cortex_m(board, "board", "interrupts");
    refuse_unless_cortex_m(board, "board", "start-up");
    refuse_unless_cortex_m(board, "bootloader", "rom");
    if ((board->core == CORE_M0PLUS || !board->vtor) && board->interrupts > ARMV6M_INTERRUPTS)
        fail("%s: interrupts: this core has at most %u; lower the number",
             settings_place(board, "board", "interrupts"), ARMV6M_INTERRUPTS);
    check_vector_tables(board);
    check_rom(board);
    check_watchdog(board);
}

/* Only its address is taken. But `export` puts the contexts that come with keelboot into the same
 * file, so there the type must be the true one. */
static const char *context_type(const struct board_flash *flash)
{
    bool is_spi_nor = flash->driver && strcmp(flash->driver, "kb_spi_nor_flash") == 0;
    return is_spi_nor ? "const struct kb_spi_nor_bus" : "const struct kb_any_context";
}

void port_print_declarations(struct buffer *out, const struct board *board)
{
    for (size_t i = 0; i < board->flash_count; i++) {
        generate_extern(out, context_type(&board->flashes[i]), board->flashes[i].context);
        generate_extern(out, "kb_flash_hook", board->flashes[i].start);
        generate_extern(out, "kb_flash_hook", board->flashes[i].stop);
    }
}

static void print_hook(struct buffer *out, const char *hook, size_t flash)
{
    if (hook)
        buffer_printf(out, "    %s(&flashes[%zu]);\n", hook, flash);
}

/* Every driver under ports/ and zephyr/ that has `map`, as a test checks. */
static const char mapping_drivers[] =
    " kb_imx95_ddr kb_mps2_flash kb_nrf51_flash kb_stm32f4_flash kb_stm32g0_flash kb_stm32h7_flash "
    "kb_stm32l4_flash kb_stm32wba_flash kb_virt_flash kb_zephyr_mapped_flash ";

bool port_reads_in_place(const struct board_flash *device)
{
    return device->mapped && (device->driver_maps || !device->driver ||
                              strstr(mapping_drivers, text_of(" %s ", device->driver)));
}

/* Where the claim is true, link-time optimisation leaves nothing of its check. */
const char *port_map_checks(const struct board *board)
{
    struct buffer out = {0};

    for (size_t i = 0; i < board->flash_count; i++)
        if (board->flashes[i].driver_maps)
            buffer_printf(&out,
                          "    if (!%s.map)\n        kb_board_halt(\"%s has no `map`; remove "
                          "`driver-maps`\");\n",
                          board->flashes[i].driver, board->flashes[i].driver);
    return buffer_text(&out);
}

void port_print_flash_hooks(struct buffer *out, const struct board *board, const char *checks)
{
    buffer_printf(out, "\nvoid kb_board_start_flashes(void)\n{\n%s", checks);
    for (size_t i = 0; i < board->flash_count; i++)
        print_hook(out, board->flashes[i].start, i);
    buffer_printf(out, "}\n\nvoid kb_board_stop_flashes(void)\n{\n");
    for (size_t i = board->flash_count; i--;)
        print_hook(out, board->flashes[i].stop, i);
    buffer_printf(out, "}\n");
}

const char *port_bootloader_script(const struct board *board)
{
    struct buffer out = {0};

    if (board->start_up)
        buffer_printf(&out, "EXTERN(%s)\nkb_reset = %s;\n", board->start_up, board->start_up);
    if (board_is_cortex_m(board) && !board->tcm.size)
        buffer_printf(
            &out,
            "ASSERT(SIZEOF(.ramfunc) == 0, \"code in .ramfunc needs RAM that the guard lets run; "
            "add a line such as `tcm = 16K at 0x20004000` to [bootloader]\")\n");
    return buffer_text(&out);
}

const char *port_application_script(const struct board *board)
{
    struct buffer out = {0};

    for (unsigned irq = 0; board_is_cortex_m(board) && irq < INTERRUPTS_MAX; irq++)
        if (irq < interrupts_of(board))
            buffer_printf(&out,
                          "EXTERN(kb_irq%u_vector) PROVIDE(IRQ%u_Handler = kb_cortex_m_halt);\n",
                          irq, irq);
        else
            buffer_printf(&out,
                          "ASSERT(!DEFINED(IRQ%u_Handler), \"IRQ%u_Handler would never run; set "
                          "`interrupts` in [board] to the chip's number\")\n",
                          irq, irq);
    return buffer_text(&out);
}
