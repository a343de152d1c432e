/* CFI flash with Intel's command set, as two 16-bit chips side by side. A bank shows its status in
 * place of its contents until a command has ended, so the commands run from RAM: an application can
 * then program the bank that it runs from. The Arm virt machine has the same flash. */
#include "keelboot/port.h"

#define CELLS(address) (*(volatile uint32_t *)(uintptr_t)(address))
#define IN_RAM         __attribute__((section(".ram_text"), noinline))
#define INLINED        inline __attribute__((always_inline)) /* a prologue would run from flash */
#define BOTH(code)     (UINT32_C(0x00010001) * (code))

enum { ERASE = 0x20, CLEAR_STATUS = 0x50, CONFIRM = 0xd0, WRITE_BUFFER = 0xe8, READ_ARRAY = 0xff };
enum { STATUS_READY = 0x80, STATUS_ERRORS = 0x3a };
enum { BUFFER_SIZE = 4096, POLLS_MAX = 1 << 28 };

static INLINED bool becomes_ready(const volatile uint32_t *cells)
{
    for (uint32_t polls = 0; polls < POLLS_MAX; polls++)
        if ((*cells & BOTH(STATUS_READY)) == BOTH(STATUS_READY))
            return true;
    return false;
}

static INLINED kb_status confirm(volatile uint32_t *cells)
{
    *cells = BOTH(CONFIRM);
    kb_status status = !becomes_ready(cells)          ? KB_FLASH_DEAD
                       : *cells & BOTH(STATUS_ERRORS) ? KB_FLASH_DAMAGED
                                                      : KB_OK;
    if (status != KB_OK)
        *cells = BOTH(CLEAR_STATUS);
    *cells = BOTH(READ_ARRAY);
    return status;
}

static IN_RAM kb_status write_buffer(volatile uint32_t *cells, const uint32_t *words,
                                     uint32_t count)
{
    *cells = BOTH(WRITE_BUFFER);
    if (!becomes_ready(cells)) {
        *cells = BOTH(READ_ARRAY);
        return KB_FLASH_DEAD;
    }
    *cells = BOTH(count - 1);
    for (uint32_t i = 0; i < count; i++)
        cells[i] = words[i];
    return confirm(cells);
}

static kb_status program(const struct kb_flash *flash, uint32_t address, const void *bytes,
                         uint32_t size)
{
    const uint32_t *words = bytes;
    kb_status status = KB_OK;

    /* QEMU lets programming set bits again, which would hide a missing erase. */
    (void)flash;
    for (uint32_t offset = 0; offset < size; offset += 4)
        if (CELLS(address + offset) != UINT32_MAX)
            return KB_FLASH_DAMAGED;

    while (size && status == KB_OK) {
        uint32_t room = BUFFER_SIZE - address % BUFFER_SIZE;
        uint32_t piece = size < room ? size : room;
        status = write_buffer(&CELLS(address), words, piece / 4);
        address += piece;
        words += piece / 4;
        size -= piece;
    }
    return status;
}

static IN_RAM kb_status erase_block(volatile uint32_t *cells)
{
    *cells = BOTH(ERASE);
    return confirm(cells);
}

/* Not in RAM itself: a bootloader calls nothing there through a pointer. */
static kb_status erase(const struct kb_flash *flash, uint32_t address, uint32_t size)
{
    (void)flash, (void)size;
    return erase_block(&CELLS(address));
}

const struct kb_flash_driver kb_virt_flash = {kb_memory_read, program, erase, kb_memory_map};
