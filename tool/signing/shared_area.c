#include "signing/shared_area.h"

#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <unistd.h>

#include "base/bytes.h"
#include "board/memory_map.h"
#include "board/settings.h"

/* A stack that starts less than this above the area reaches it in any program. */
enum { LEAST_STACK = 1 << 10 };

static bool holds_stack(const struct board *board, struct bytes code)
{
    uint32_t top = board_is_cortex_m(board) && code.size >= 4 ? kb_load_le32(code.data) : 0;
    return top > board->shared.address &&
           top - board->shared.address <= board->shared.size + LEAST_STACK;
}

/* A section that lies wholly inside is the program's way to read the area, unless start-up code
 * fills it or clears it. */
static bool reaches_into(const GElf_Shdr *section, const char *name, struct board_range shared)
{
    uint64_t start = section->sh_addr, end = start + section->sh_size;
    uint64_t shared_end = (uint64_t)shared.address + shared.size;
    bool is_written = section->sh_type != SHT_NOBITS || (name && strstr(name, "bss"));

    return section->sh_flags & SHF_ALLOC && start < shared_end && end > shared.address &&
           (start < shared.address || end > shared_end || is_written);
}

/* Only an ELF file tells where variables lie. */
static bool holds_variables(const struct board *board, const struct firmware *firmware)
{
    bool is_elf = firmware->format && strstr(firmware->format, "ELF");
    int file = is_elf ? open(firmware->path, O_RDONLY | O_NONBLOCK) : -1;
    GElf_Shdr header;
    size_t names = 0;
    bool found = false;

    if (file < 0)
        return false;
    Elf *elf = elf_begin(file, ELF_C_READ, NULL);
    elf_getshdrstrndx(elf, &names);
    for (Elf_Scn *section = NULL; !found && (section = elf_nextscn(elf, section));)
        found = gelf_getshdr(section, &header) &&
                reaches_into(&header, elf_strptr(elf, names, header.sh_name), board->shared);
    elf_end(elf);
    close(file);
    return found;
}

void shared_area_check(const struct board *board, const struct firmware *firmware,
                       struct bytes code)
{
    const char *what = !board->shared.size                ? NULL
                       : holds_stack(board, code)         ? "stack"
                       : holds_variables(board, firmware) ? "variables"
                                                          : NULL;
    if (!what)
        return;

    const char *way_out = "leave that out of the RAM in its linker script";
    if (board->ram.size) {
        struct board_range ram = memory_map_application_ram(board);
        way_out = text_of("in its linker script, give RAM ORIGIN = 0x%08x and LENGTH = 0x%x",
                          ram.address, ram.size);
    }
    fail(
        "%s: its %s would overwrite what the bootloader leaves for it in `shared`, at 0x%08x (%s); "
        "%s, or remove `shared`",
        firmware->path, what, board->shared.address, settings_place(board, "board", "shared"),
        way_out);
}
