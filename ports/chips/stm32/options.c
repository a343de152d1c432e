/* What the option bytes protect. The registers show the values that were loaded at power-on. */
#include "chips/stm32/controller.h"

enum { WRP_END_SHIFT = 16, OPTR_RDP = 0xff, RDP_LEVEL_2 = 0xcc };

/* An area runs from its first page to its last, and is empty if those are in the wrong order. */
static bool in_area(uint32_t area, uint32_t page_mask, uint32_t page)
{
    return (area & page_mask) <= page && page <= (area >> WRP_END_SHIFT & page_mask);
}

bool kb_stm32_write_protected(uint32_t page_mask, uint32_t address, uint32_t size)
{
    for (uint32_t at = address & -(uint32_t)STM32_PAGE_SIZE; size && at < address + size;
         at += STM32_PAGE_SIZE) {
        uint32_t page = (at - STM32_FLASH_BASE) / STM32_PAGE_SIZE;
        if (!in_area(FLASH_WRP1AR, page_mask, page) && !in_area(FLASH_WRP1BR, page_mask, page))
            return false;
    }
    return true;
}

bool kb_stm32_options_frozen(void)
{
    return (FLASH_OPTR & OPTR_RDP) == RDP_LEVEL_2;
}
