/* What every AArch64 port shares. The bootloader runs at EL1 or EL2, on one core, below 4 GiB. */
#ifndef KB_AARCH64_H
#define KB_AARCH64_H

/* SCTLR_ELx. The first two are the bits that Armv8.0 reserves as 1: MMU and caches off. */
#define KB_SCTLR_EL1_OFF 0x30d00800
#define KB_SCTLR_EL2_OFF 0x30c50830
#define KB_SCTLR_ON      0x1005 /* M, C and I */

#ifndef __ASSEMBLER__
#include "board.h"
#include "keelboot/fit.h"

#define KB_REGISTER(address) (*(volatile uint32_t *)(uintptr_t)(address))

/* A system register, once all that came before has taken effect. */
#define KB_READ_SYSTEM(name, value) __asm__ volatile("isb\n mrs %0, " #name : "=r"(value))
#define KB_WRITE_SYSTEM(name, value)                                                               \
    __asm__ volatile("msr " #name ", %0\n isb" : : "r"((uint64_t)(value)) : "memory")

/* From `keelboot configure`. */
struct kb_aarch64_memory {
    struct kb_extent code, ram; /* no 2 MiB block holds one of these and anything else */
    struct kb_extent room, shared;
};

extern const struct kb_aarch64_memory kb_board_memory;

/* The payload is a FIT that the jump can start. Every board of this architecture has this rule. */
kb_rule kb_aarch64_rule_linux;

/* Loads the parts of the FIT at `entry`, wipes the bootloader's RAM and enters the kernel. */
kb_jump kb_aarch64_jump_linux;

/* Writes cached data out to the point of coherency, and drops it from the caches. */
void kb_aarch64_flush(uintptr_t address, size_t size);

static inline unsigned kb_aarch64_level(void)
{
    uint64_t current;
    KB_READ_SYSTEM(CurrentEL, current);
    return current >> 2 & 3;
}
#endif

#endif
