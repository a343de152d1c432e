/* A whole bootloader on an emulated core, with the flash that its board file describes.
 * `scripts/bench --prepare NAME` leaves the ELF file in build/bench/CORE/, and the board file,
 * keys and images in build/bench/boots/NAME/. Anything that goes wrong ends the process. */
#ifndef BENCH_BOOT_RIG_H
#define BENCH_BOOT_RIG_H

#include "board/board.h"
#include "meter/emulator.h"

/* What one boot did. */
struct boot_run {
    kb_status status;
    bool jumped;
    uint32_t entry;
    uint64_t cycles;      /* up to the jump, or else to the return */
    uint64_t longest_gap; /* between entry, each feed of the watchdog, and that end */
    uint32_t stack;       /* with the static RAM */
    uint32_t erases, programmed_bytes;
    uint32_t most_erases; /* of one sector */
};

struct rig {
    struct emulator *emulator;
    const struct board *board;
    const struct board_flash *device; /* the board's first flash; it must have no other */
    uint8_t *flash;                   /* its bytes, which the core can only read */
    uint32_t *wear;                   /* erases in this boot, by offset / KB_WRITE_MAX */
    uint32_t address, size;           /* the chip's registers */
    uint64_t last_feed;
    struct boot_run run; /* of the boot in progress */
};

/* The flash starts out erased. */
struct rig *rig_open(const char *core_name, const char *elf_path, const char *board_path);
void rig_close(struct rig *rig);

void rig_erase_all(struct rig *rig);

/* The bytes of the first image's slot: KB_PRIMARY or KB_SECONDARY. */
uint8_t *rig_slot(struct rig *rig, unsigned slot);

/* Erases a slot, and writes an image at its start. */
void rig_program(struct rig *rig, unsigned slot, struct bytes image);

/* As an application does: writes the secondary slot, and asks for a trial. */
void rig_stage(struct rig *rig, struct bytes image);

/* Resets the static RAM and the tally, and runs kb_boot(). */
struct boot_run rig_boot(struct rig *rig);

#endif
