/* The registers of the STM32L476 and STM32G071 models. They are written out apart from the
 * drivers', so that a slip in one of the two shows. */
#ifndef TESTS_CHIP_STM32_H
#define TESTS_CHIP_STM32_H

#include "chips/model/parts.h"

#define BIT(number) (UINT32_C(1) << (number))

enum {
    IWDG = 0x40003000,
    USART2 = 0x40004400,
    SYSCFG_MEMRMP = 0x40010000,
    RCC = 0x40021000,
    L4_APB2ENR = RCC + 0x60,
    FLASH = 0x40022000,
    FLASH_ACR = FLASH + 0x00,
    FLASH_KEYR = FLASH + 0x08,
    FLASH_SR = FLASH + 0x10,
    FLASH_CR = FLASH + 0x14,
    FLASH_ECCR = FLASH + 0x18,
    FLASH_OPTR = FLASH + 0x20,
    FLASH_WRP1AR = FLASH + 0x2c,
    FLASH_WRP1BR = FLASH + 0x30,
};

enum { SR_PROGERR = 1 << 3, SR_WRPERR = 1 << 4, SR_PGSERR = 1 << 7, SR_BSY = 1 << 16 };
enum { CR_PG = 1 << 0, CR_PER = 1 << 1, CR_STRT = 1 << 16 };
#define CR_LOCK BIT(31)

/* The flash controller, and the L476's bank switch. */
uint32_t stm32_controller_load(struct chip *chip, uint32_t address);
void stm32_controller_store(struct chip *chip, uint32_t address, uint32_t value);
void stm32_store_flash(struct chip *chip, uint32_t address, unsigned size, uint32_t value);
void stm32_load_flash(struct chip *chip, uint32_t address);

#endif
