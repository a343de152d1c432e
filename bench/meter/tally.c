#include "meter/tally.h"

#include <err.h>
#include <inttypes.h>
#include <stdlib.h>

enum { BLOCK_SLOTS = 1 << 16, BLOCK_SIZE_MAX = 1 << 13 };

struct block {
    uint32_t address, size;
    struct cost cost;
    uint64_t runs, spent;
};

struct profile_row {
    const char *name;
    uint64_t calls, spent;
};

void tally_open(struct tally *tally, const struct timing *timing)
{
    *tally = (struct tally){.timing = timing, .blocks = calloc(BLOCK_SLOTS, sizeof(struct block))};
    if (!tally->blocks)
        err(2, "block table");
}

void tally_close(struct tally *tally)
{
    free(tally->blocks);
}

static struct block *find_block(struct tally *tally, uc_engine *engine, uint32_t address,
                                uint32_t size)
{
    struct block *block = &tally->blocks[address / 2 % BLOCK_SLOTS];
    while (block->size && (block->address != address || block->size != size))
        block = &tally->blocks[(block - tally->blocks + 1) % BLOCK_SLOTS];
    if (!block->size) {
        uint8_t code[BLOCK_SIZE_MAX];
        if (size > sizeof code || uc_mem_read(engine, address, code, size))
            errx(2, "cannot read the block at %#" PRIx32, address);
        block->address = address;
        block->size = size;
        block->cost =
            tally->timing ? thumb_cost(tally->timing, code, size) : riscv_cost(code, size);
    }
    return block;
}

void tally_block(struct tally *tally, uc_engine *engine, uint32_t address, uint32_t size)
{
    if (!size)
        return;
    struct block *block = find_block(tally, engine, address, size);
    uint32_t spent = block->cost.cycles;
    if (tally->timing && tally->next_address && tally->next_address != address)
        spent += tally->timing->taken_branch;
    tally->instructions += block->cost.instructions;
    tally->cycles += spent;
    tally->next_address = address + size;
    block->runs++;
    block->spent += spent;
}

static int most_spent_first(const void *left, const void *right)
{
    const struct profile_row *a = left;
    const struct profile_row *b = right;
    return (a->spent < b->spent) - (a->spent > b->spent);
}

void tally_print_profile(const struct tally *tally, const struct program *program, FILE *stream)
{
    struct profile_row *rows = calloc(program->symbol_count, sizeof *rows);
    if (!rows)
        err(2, "profile");
    for (const struct block *block = tally->blocks; block < tally->blocks + BLOCK_SLOTS; block++) {
        const struct symbol *owner = block->size ? program_function_at(program, block->address) : 0;
        if (!owner)
            continue;
        struct profile_row *row = &rows[owner - program->symbols];
        row->name = owner->name;
        row->spent += block->spent;
        if (block->address == owner->address)
            row->calls += block->runs;
    }
    qsort(rows, program->symbol_count, sizeof *rows, most_spent_first);
    fprintf(stream, "%12s %6s %8s  function\n", "cycles", "share", "calls");
    for (size_t i = 0; i < program->symbol_count && rows[i].spent; i++)
        fprintf(stream, "%12" PRIu64 " %5.1f%% %8" PRIu64 "  %s\n", rows[i].spent,
                100.0 * (double)rows[i].spent / (double)tally->cycles, rows[i].calls, rows[i].name);
    free(rows);
}
