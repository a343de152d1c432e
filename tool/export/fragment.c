#include "export/fragment.h"

#include "board/memory_map.h"
#include "board/values.h"

/* As CMSIS, STM32Cube, nrfx and newlib name them. A script is checked by those that it has. */
static const char *const vector_tables[] = {"__Vectors", "g_pfnVectors", "__isr_vector", NULL};
static const char *const places_in_ram[] = {"__StackTop",  "_estack",        "__stack",
                                            "__HeapLimit", "__data_start__", "_sdata",
                                            "__bss_end__", "_ebss",          NULL};

static void print_flash_checks(struct buffer *out, uint32_t start, uint32_t size)
{
    const char *advice =
        text_of("keelboot: give the flash ORIGIN = 0x%08x and LENGTH = 0x%x", start, size);

    for (word_list name = vector_tables; *name; name++)
        buffer_printf(out, "ASSERT(DEFINED(%s) ? ABSOLUTE(%s) == 0x%08x : 1,\n       \"%s\")\n",
                      *name, *name, start, advice);
    buffer_printf(out,
                  "ASSERT(DEFINED(kb_board_layout) ? ABSOLUTE(kb_board_layout) >= 0x%08x &&\n"
                  "       ABSOLUTE(kb_board_layout) < 0x%08x : 1,\n       \"%s\")\n",
                  start, start + size, advice);
}

static void print_ram_checks(struct buffer *out, struct board_range all, struct board_range own)
{
    /* DEFINED() sees only what came before it, and GCC moves a -T behind the files. */
    buffer_printf(out, "ASSERT(DEFINED(__StackTop) || DEFINED(_estack) || DEFINED(__stack),\n"
                       "       \"keelboot: the stack cannot be checked; give keelboot.ld with -T, "
                       "after a script that defines __StackTop\")\n");
    for (word_list name = places_in_ram; *name; name++)
        buffer_printf(out,
                      "ASSERT(DEFINED(%s) ? ABSOLUTE(%s) < 0x%08x || ABSOLUTE(%s) > 0x%08x ||\n"
                      "       (ABSOLUTE(%s) >= 0x%08x && ABSOLUTE(%s) <= 0x%08x) : 1,\n"
                      "       \"keelboot: %s is in the bootloader's RAM; give the RAM ORIGIN = "
                      "0x%08x and LENGTH = 0x%x\")\n",
                      *name, *name, all.address, *name, all.address + all.size, *name, own.address,
                      *name, own.address + own.size, *name, own.address, own.size);
}

const char *export_fragment(const struct board *board, unsigned index, unsigned slot)
{
    uint32_t home = board_home(board, index, slot), header_size = board->images[index].header_size;
    uint32_t size = board_running_limit(board, index) - header_size;
    struct board_range ram = memory_map_application_ram(board);
    struct buffer out = {0};

    buffer_printf(
        &out,
        "/* Link with this file as a second -T, after your script, whose regions must be:\n"
        " *   flash : ORIGIN = 0x%08x, LENGTH = 0x%x (the signature takes its end)\n"
        " *   RAM   : ORIGIN = 0x%08x, LENGTH = 0x%x */\n\nkb_own_header = 0x%08x;\n\n",
        home + header_size, size, ram.address, ram.size, home);
    print_flash_checks(&out, home + header_size, size);
    if (ram.size < board->ram.size)
        print_ram_checks(&out, board->ram, ram);
    return buffer_text(&out);
}
