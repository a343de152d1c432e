/* What every RISC-V port shares. Everything runs in machine mode, on RV32 or RV64. */
#ifndef KB_RISCV_H
#define KB_RISCV_H

#define KB_HARTS_MAX 16

/* Hart n's software interrupt is bit 0 of the word at 4n from here, as on SiFive's CLINT. */
#define KB_CLINT_MSIP 0x02000000
#define KB_MIP_MSIP   8

/* Offsets in struct kb_riscv_mailbox. */
#define KB_MAILBOX_ENTRY 0
#define KB_MAILBOX_AWAKE 16

#ifndef __ASSEMBLER__
#include "board.h"

#define KB_REGISTER(address) (*(volatile uint32_t *)(uintptr_t)(address))

/* The first bytes of the board's RAM, which no program is linked to. Every hart but the first
 * sleeps from reset on. A software interrupt makes it set its `awake`, and then jump to `entry`
 * with its id in a0 and the device tree in a1; if `entry` is 0, it clears `awake` and sleeps on. */
struct kb_riscv_mailbox {
    uint32_t entry;
    uint32_t reserved[3];
    uint8_t awake[KB_HARTS_MAX];
};

extern volatile struct kb_riscv_mailbox kb_riscv_mailbox;

/* Both lock the PMP if the board has one, wipe the bootloader's RAM and start the code at `entry`
 * with a0 and a1 as at reset. The second starts it on every hart. */
kb_jump kb_riscv_jump, kb_riscv_jump_all;

/* As the mailbox's entry, the first gives a hart a stack and calls the second, from the chip. */
void kb_riscv_worker(void);
void kb_riscv_work(unsigned hart);

/* Sleeps until a software or timer interrupt is pending, and returns those bits of mip. */
uint32_t kb_riscv_wait(void);

uint32_t kb_riscv_seed(void);
bool kb_riscv_pmp_is_locked(void);

/* Orders all accesses to memory and devices. */
static inline __attribute__((always_inline)) void kb_barrier(void)
{
    __asm__ volatile("fence iorw, iorw" ::: "memory");
}

static inline void kb_riscv_interrupt(unsigned hart, bool pending)
{
    kb_barrier();
    KB_REGISTER(KB_CLINT_MSIP + 4 * hart) = pending;
    kb_barrier();
}
#endif

#endif
