#include "meter/program.h"

#include <err.h>
#include <fcntl.h>
#include <libelf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void read_symbols(struct program *program, const Elf32_Shdr *header, const Elf_Data *data)
{
    const Elf32_Sym *table = data->d_buf;
    program->symbol_count = data->d_size / sizeof *table;
    program->symbols = reallocarray(program->symbols, program->symbol_count, sizeof(struct symbol));
    if (!program->symbols)
        err(2, "symbols");
    for (size_t i = 0; i < program->symbol_count; i++) {
        bool is_function = ELF32_ST_TYPE(table[i].st_info) == STT_FUNC;
        program->symbols[i] = (struct symbol){
            .name = elf_strptr(program->elf, header->sh_link, table[i].st_name),
            .address = table[i].st_value & ~(uint32_t)is_function,
            .size = table[i].st_size,
            .is_function = is_function,
        };
    }
}

static void add_section(struct program *program, const Elf32_Shdr *header, const Elf_Data *data)
{
    bool stored = header->sh_type != SHT_NOBITS;
    bool is_ram = header->sh_flags & SHF_WRITE;
    program->sections[program->section_count++] =
        (struct section){header->sh_addr, header->sh_size, stored ? data->d_buf : NULL, is_ram};
    if (stored)
        program->flash += header->sh_size;
    if (is_ram)
        program->ram += header->sh_size;
}

void program_open(struct program *program, const char *path)
{
    int file = open(path, O_RDONLY);
    if (file < 0)
        err(2, "%s", path);
    elf_version(EV_CURRENT);
    *program = (struct program){.elf = elf_begin(file, ELF_C_READ_MMAP, NULL)};
    size_t count;
    if (!elf32_getehdr(program->elf) || elf_getshdrnum(program->elf, &count))
        errx(2, "%s: not a 32-bit ELF file", path);
    program->sections = calloc(count, sizeof *program->sections);
    if (!program->sections)
        err(2, "%s", path);

    for (Elf_Scn *section = NULL; (section = elf_nextscn(program->elf, section));) {
        const Elf32_Shdr *header = elf32_getshdr(section);
        const Elf_Data *data = elf_getdata(section, NULL);
        if (!header || !data)
            continue;
        if (header->sh_type == SHT_SYMTAB)
            read_symbols(program, header, data);
        else if (header->sh_flags & SHF_ALLOC && header->sh_size)
            add_section(program, header, data);
    }
    close(file);
}

void program_close(struct program *program)
{
    free(program->sections);
    free(program->symbols);
    elf_end(program->elf);
}

const struct symbol *program_symbol(const struct program *program, const char *name)
{
    for (size_t i = 0; i < program->symbol_count; i++)
        if (program->symbols[i].name && strcmp(program->symbols[i].name, name) == 0)
            return &program->symbols[i];
    return NULL;
}

const struct symbol *program_function_at(const struct program *program, uint32_t address)
{
    const struct symbol *nearest = NULL;
    for (size_t i = 0; i < program->symbol_count; i++) {
        const struct symbol *symbol = &program->symbols[i];
        if (symbol->is_function && symbol->address <= address &&
            (!nearest || symbol->address > nearest->address))
            nearest = symbol;
    }
    return nearest;
}
