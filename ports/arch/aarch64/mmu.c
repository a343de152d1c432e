/* Data is cached only through the MMU, so this maps the first 4 GiB onto themselves, in blocks of
 * 2 MiB. Only the bootloader's code can be executed, and it cannot be written. */
#include "arch/aarch64/aarch64.h"

enum { ENTRIES = 512, GIGABYTES = 4, BLOCK_BITS = 21 };

/* MAIR: attribute 0 is Device-nGnRnE, and 1 is normal memory, write-back. */
enum { MEMORY_TYPES = 0xff00 };

/* Descriptors. AP[1] opens a block to EL0 at EL1, and is reserved as 1 at EL2. */
enum { BLOCK = 1, TABLE = 3, NORMAL = 1 << 2, AP1 = 1 << 6, READ_ONLY = 1 << 7 };
enum { INNER_SHAREABLE = 3 << 8, ACCESSED = 1 << 10 };
#define NEVER_EXECUTE_EL1 (UINT64_C(3) << 53)
#define NEVER_EXECUTE_EL2 (UINT64_C(1) << 54)

/* TCR: 32 address bits, 4 KiB granules, cached and shareable walks. EL1 has no upper range. */
#define TCR_COMMON UINT64_C(0x3520)
#define TCR_EL1    (TCR_COMMON | 0x80a00000)
#define TCR_EL2    (TCR_COMMON | 0x80800000)

static struct {
    _Alignas(4096) uint64_t blocks[GIGABYTES * ENTRIES];
    uint64_t top[GIGABYTES];
} tables __attribute__((section(".noinit.tables")));

static bool touches(struct kb_extent extent, uint32_t block)
{
    return block >= extent.address >> BLOCK_BITS &&
           block <= (extent.address + extent.size - 1) >> BLOCK_BITS;
}

static void fill_tables(uint64_t common, uint64_t never_execute)
{
    for (uint32_t block = 0; block < GIGABYTES * ENTRIES; block++) {
        uint64_t kind = never_execute;
        if (touches(kb_board_memory.code, block))
            kind = NORMAL | INNER_SHAREABLE | READ_ONLY;
        else if (touches(kb_board_memory.ram, block))
            kind = NORMAL | INNER_SHAREABLE | never_execute;
        tables.blocks[block] = (uint64_t)block << BLOCK_BITS | common | kind;
    }
    for (size_t i = 0; i < GIGABYTES; i++)
        tables.top[i] = (uintptr_t)&tables.blocks[i * ENTRIES] | TABLE;
}

static void turn_on_at_el1(void)
{
    fill_tables(BLOCK | ACCESSED, NEVER_EXECUTE_EL1);
    KB_WRITE_SYSTEM(mair_el1, MEMORY_TYPES);
    KB_WRITE_SYSTEM(tcr_el1, TCR_EL1);
    KB_WRITE_SYSTEM(ttbr0_el1, (uintptr_t)tables.top);
    __asm__ volatile("dsb sy\n tlbi vmalle1\n ic iallu\n dsb sy\n isb" ::: "memory");
    KB_WRITE_SYSTEM(sctlr_el1, KB_SCTLR_EL1_OFF | KB_SCTLR_ON);
}

static void turn_on_at_el2(void)
{
    fill_tables(BLOCK | ACCESSED | AP1, NEVER_EXECUTE_EL2);
    KB_WRITE_SYSTEM(mair_el2, MEMORY_TYPES);
    KB_WRITE_SYSTEM(tcr_el2, TCR_EL2);
    KB_WRITE_SYSTEM(ttbr0_el2, (uintptr_t)tables.top);
    __asm__ volatile("dsb sy\n tlbi alle2\n ic iallu\n dsb sy\n isb" ::: "memory");
    KB_WRITE_SYSTEM(sctlr_el2, KB_SCTLR_EL2_OFF | KB_SCTLR_ON);
}

const char *kb_core_prepare(void)
{
    switch (kb_aarch64_level()) {
    case 1:
        turn_on_at_el1();
        return NULL;
    case 2:
        turn_on_at_el2();
        return NULL;
    default:
        return "Linux cannot start at EL3; start keelboot from the secure firmware, at EL2 or EL1";
    }
}
