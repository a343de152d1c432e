/* Adds up the modelled cost of the blocks that one emulated core runs. */
#ifndef METER_TALLY_H
#define METER_TALLY_H

#include <stdio.h>
#include <unicorn/unicorn.h>

#include "meter/program.h"
#include "meter/timing.h"

struct tally {
    const struct timing *timing; /* NULL: RISC-V, one cycle an instruction */
    uint64_t instructions, cycles;
    uint64_t limit;        /* of `cycles`: beyond it, the code is taken to hang */
    uint32_t next_address; /* where the last block ended; 0 before the first */
    struct block *blocks;
};

void tally_open(struct tally *tally, const struct timing *timing);
void tally_close(struct tally *tally);
void tally_block(struct tally *tally, uc_engine *engine, uint32_t address, uint32_t size);

/* Cycles and calls by function, over everything since tally_open(). */
void tally_print_profile(const struct tally *tally, const struct program *program, FILE *stream);

#endif
