/* A microcontroller in Unicorn, which runs linked programs from its reset vector. Its peripherals
 * are models of their registers. They are stricter than silicon: a program that breaks a rule of
 * the reference manual, or touches a register that is not modelled, is stopped with a `violation`.
 * All state is inside the struct, so a chip that is off can be copied. */
#ifndef TESTS_CHIP_H
#define TESTS_CHIP_H

#include <unicorn/unicorn.h>

#include "io/buffer.h"

enum {
    CHIP_FLASH_MAX = 1 << 20,
    CHIP_RAM_MAX = 256 << 10,
    CHIP_RAM_BASE = 0x20000000,
    CHIP_REGISTERS_MAX = 96,
    CHIP_OUTPUT_MAX = 8 << 10,
};

struct chip;

/* `count` registers, `stride` bytes apart; 0 means one. */
struct chip_register {
    uint32_t address, at_reset, count, stride;
};

struct chip_kind {
    int core;
    uint32_t hertz; /* after reset */
    uint32_t flash_base, flash_size, page_size, unit_size, ram_size;
    uint32_t program_us, erase_us;
    uint32_t gpio_base;
    const struct chip_register *registers; /* ends with address 0 */
    bool watchdog_outlasts_reset;          /* a software reset, that is */

    /* Each gets the CPU's address. */
    uint32_t (*load)(struct chip *chip, uint32_t address);
    void (*store)(struct chip *chip, uint32_t address, uint32_t value);
    void (*store_flash)(struct chip *chip, uint32_t address, unsigned size, uint32_t value);
    void (*load_flash)(struct chip *chip, uint32_t address);
};

extern const struct chip_kind stm32l476, stm32g071, nrf52840;

/* The array. Offsets are physical. */
struct cells {
    _Alignas(4096) uint8_t bytes[CHIP_FLASH_MAX];
    bool written[CHIP_FLASH_MAX / 4], torn[CHIP_FLASH_MAX / 4]; /* by unit */
    unsigned erases, programs;
};

/* What the flash controller is doing. It takes effect when the last busy poll has been answered. */
struct operation {
    unsigned busy_polls;
    bool erase;
    uint32_t offset;
    uint8_t unit[8];
};

/* The power fails inside an operation of this kind in this range, after `skip` others. */
struct cut {
    uint32_t address, size;
    bool erase;
    unsigned skip;
};

struct watchdog {
    uint64_t period, fed_at; /* in cycles; period 0 while it is stopped */
    uint32_t requests;       /* nRF52: the reload registers that are enabled, and those fed */
    uint32_t granted;
};

/* The STM32's option bytes: pages of the first bank under WRP, from 0. */
struct option_bytes {
    uint32_t protected_pages;
    bool level_2, bfb2;
};

/* What a test can break, to see it noticed. */
struct defects {
    bool erases_two_pages, ignores_locks, ignores_feeding, stays_busy, stays_locked;
};

enum chip_event { CHIP_RUNS, CHIP_PRINTED, CHIP_HALTED, CHIP_LOST_POWER, CHIP_VIOLATED };

/* What a reset clears. */
struct volatile_state {
    uint32_t registers[CHIP_REGISTERS_MAX];
    struct operation operation;
    uint32_t vtor;
    bool second_bank_shown;

    /* STM32 */
    unsigned keys_seen;
    uint32_t half_address, half_value; /* the first word of a double word; address 0 if none */
    bool cache_is_stale, watchdog_unlocked;

    /* nRF52 */
    bool sending, receiving;
    uint32_t acl_permissions; /* those that any region has */

    /* For the core, at the end of its basic block. */
    unsigned exception;
    bool reset_requested, remapped;
};

struct chip {
    struct cells cells;
    _Alignas(4096) uint8_t ram[CHIP_RAM_MAX];
    const struct chip_kind *kind;
    struct volatile_state now;
    struct watchdog watchdog;

    /* For a test to set. */
    struct option_bytes options;
    struct defects defects;
    struct cut cut;
    struct bytes input;
    bool button_pressed;

    /* For a test to look at. */
    char output[CHIP_OUTPUT_MAX];
    size_t output_size;
    const char *violation;
    unsigned nmis, hard_faults, watchdog_resets;
    uint64_t cycles, longest_gap; /* between two feeds */

    /* The core's own. */
    uc_engine *engine;
    enum chip_event event;
    const char *awaited;
    uint32_t block;
    uint64_t cycle_limit;
    bool stopped;
};

/* Blank and off, with its RAM in disorder. */
void chip_make(struct chip *chip, const struct chip_kind *kind);

/* As a debug probe does, to a physical address. */
void chip_program(struct chip *chip, uint32_t address, struct bytes bytes);
uint8_t *chip_cell(struct chip *chip, uint32_t address);

/* Gives the unit at a physical address two wrong bits, which ECC can find but not mend. */
void chip_damage(struct chip *chip, uint32_t address);

/* Turns the chip on if it is off, clears `output`, and runs through any resets until the output
 * ends with `text`. A halt ends the run even if a watchdog is running; the next run then starts
 * with its reset. */
enum chip_event chip_run(struct chip *chip, const char *text);
void chip_power_off(struct chip *chip);

/* One access by the CPU, to a register or to flash. */
uint32_t chip_load(struct chip *chip, uint32_t address);
void chip_store(struct chip *chip, uint32_t address, unsigned size, uint32_t value);

#endif
