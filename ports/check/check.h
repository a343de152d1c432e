/* The port self-check: a program that runs in the bootloader's place, with its board file and its
 * drivers, and holds them to their contracts. It erases the slots and the state area. */
#ifndef KB_PORTS_CHECK_H
#define KB_PORTS_CHECK_H

#include "board.h"
#include "storage/area.h"

/* What a check found: no text if all is well. */
struct finding {
    const char *text;
    uint32_t address;
    bool has_address, skipped;
};

#define PASSED             ((struct finding){0})
#define SKIPPED(why)       ((struct finding){.text = (why), .skipped = true})
#define FAILED(why)        ((struct finding){.text = (why)})
#define FAILED_AT(why, at) ((struct finding){.text = (why), .address = (at), .has_address = true})

#define CHECK(call)                                                                                \
    do {                                                                                           \
        struct finding found = (call);                                                             \
        if (found.text)                                                                            \
            return found;                                                                          \
    } while (0)

struct finding check_watchdog(void), check_clock(void);
struct finding check_sectors(void), check_units(void), check_reads(void), check_banks(void);
struct finding check_bootloader_lock(void), check_state_lock(void), check_hiding(void);

/* Each slot, then the state area if there is one, and then size 0. */
struct kb_area area_number(unsigned number);
struct kb_area state_area(void);

/* The pattern is a function of the address, so bytes that land in the wrong place show. */
uint8_t pattern_at(uint32_t address);
struct finding write_pattern(const struct kb_area *area, uint32_t offset, uint32_t size);
struct finding erase_sector(const struct kb_area *area, uint32_t offset);

/* `why` is the text for a byte that differs. */
struct finding expect_pattern(const struct kb_area *area, uint32_t offset, uint32_t size,
                              const char *why);
struct finding expect_blank(const struct kb_area *area, uint32_t offset, uint32_t size,
                            const char *why);

/* Calls `action`, and returns early if it faults. Needs a Cortex-M with VTOR; any other core halts
 * at the fault. */
void attempt(void (*action)(void));

#endif
