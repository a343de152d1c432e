/* Unicorn 2.0 looks for translated code to discard at every store, which makes a store cost as much
 * as a hundred other instructions. This spares it that for memory from which nothing runs. Results
 * are the same without it, as they are with any other version of Unicorn. */
#ifndef SWEEPER_FAST_STORES_H
#define SWEEPER_FAST_STORES_H

#include <stdint.h>

/* For every engine of this process. */
void fast_stores_allow(uint32_t address, uint32_t size);

#endif
