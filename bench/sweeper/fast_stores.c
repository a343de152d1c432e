/* The shared library calls its own function that fills a TLB entry through the dynamic linker. The
 * definitions below come first, pass the call on, and then mark the entry as needing no search. */
#include "sweeper/fast_stores.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <unicorn/unicorn.h>

enum { PAGE_BITS = 12 };

static bool holds_data[1 << (32 - PAGE_BITS)];

void fast_stores_allow(uint32_t address, uint32_t size)
{
    for (uint32_t page = 0; page < size >> PAGE_BITS; page++)
        holds_data[(address >> PAGE_BITS) + page] = true;
}

#if UC_API_MAJOR == 2 && UC_API_MINOR == 0

typedef void tlb_fill(void *cpu, uint32_t address, uint64_t physical, uint32_t attributes,
                      int access, int mode, uint32_t size);

#define INTERPOSE(architecture)                                                                    \
    void tlb_set_dirty_##architecture(void *cpu, uint32_t address);                                \
    tlb_fill tlb_set_page_with_attrs_##architecture;                                               \
    void tlb_set_page_with_attrs_##architecture(void *cpu, uint32_t address, uint64_t physical,    \
                                                uint32_t attributes, int access, int mode,         \
                                                uint32_t size)                                     \
    {                                                                                              \
        static tlb_fill *fill;                                                                     \
        if (!fill)                                                                                 \
            fill = __extension__(tlb_fill *) dlsym(RTLD_NEXT, __func__);                           \
        fill(cpu, address, physical, attributes, access, mode, size);                              \
        if (holds_data[address >> PAGE_BITS])                                                      \
            tlb_set_dirty_##architecture(cpu, address);                                            \
    }

INTERPOSE(arm)
INTERPOSE(riscv32)

#endif
