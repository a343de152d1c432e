/* A bare-metal ELF file, as the meter needs it. A file that cannot be read ends the process. */
#ifndef METER_PROGRAM_H
#define METER_PROGRAM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct section {
    uint32_t address, size;
    const void *bytes; /* NULL for zeroed RAM */
    bool is_ram;
};

struct symbol {
    const char *name;
    uint32_t address, size; /* a function's address has no Thumb bit */
    bool is_function;
};

struct program {
    struct section *sections;
    struct symbol *symbols;
    size_t section_count, symbol_count;
    uint32_t flash, ram; /* bytes of each that the sections take */
    struct Elf *elf;
};

void program_open(struct program *program, const char *path);
void program_close(struct program *program);

/* These return NULL if there is no such symbol. */
const struct symbol *program_symbol(const struct program *program, const char *name);
const struct symbol *program_function_at(const struct program *program, uint32_t address);

#endif
