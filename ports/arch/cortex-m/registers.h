/* The system registers that the port uses, by their architectural names. */
#ifndef KB_CORTEX_M_REGISTERS_H
#define KB_CORTEX_M_REGISTERS_H

#include <stdint.h>

#define KB_REGISTER(address) (*(volatile uint32_t *)(address))

#define SYST_CSR KB_REGISTER(0xe000e010)
#define SYST_RVR KB_REGISTER(0xe000e014)
#define SYST_CVR KB_REGISTER(0xe000e018)

#define NVIC_ISER(bank) KB_REGISTER(0xe000e100 + 4 * (bank))
#define NVIC_ICER(bank) KB_REGISTER(0xe000e180 + 4 * (bank))
#define NVIC_ISPR(bank) KB_REGISTER(0xe000e200 + 4 * (bank))
#define NVIC_ICPR(bank) KB_REGISTER(0xe000e280 + 4 * (bank))

#define SCB_ICSR   KB_REGISTER(0xe000ed04)
#define SCB_VTOR   KB_REGISTER(0xe000ed08)
#define SCB_AIRCR  KB_REGISTER(0xe000ed0c)
#define SCB_CCR    KB_REGISTER(0xe000ed14)
#define SCB_CCSIDR KB_REGISTER(0xe000ed80)
#define SCB_CSSELR KB_REGISTER(0xe000ed84)

#define MPU_TYPE KB_REGISTER(0xe000ed90)
#define MPU_CTRL KB_REGISTER(0xe000ed94)
#define MPU_RNR  KB_REGISTER(0xe000ed98)
#define MPU_RBAR KB_REGISTER(0xe000ed9c)
#define MPU_RASR KB_REGISTER(0xe000eda0)

/* Armv8-M has these in place of the last. */
#define MPU_RLAR  KB_REGISTER(0xe000eda0)
#define MPU_MAIR0 KB_REGISTER(0xe000edc0)
#define MPU_MAIR1 KB_REGISTER(0xe000edc4)

#define CACHE_ICIALLU  KB_REGISTER(0xe000ef50)
#define CACHE_DCISW    KB_REGISTER(0xe000ef60)
#define CACHE_DCCIMVAC KB_REGISTER(0xe000ef70)
#define CACHE_DCCISW   KB_REGISTER(0xe000ef74)

enum {
    ICSR_PENDSTCLR = 1 << 25,
    ICSR_PENDSTSET = 1 << 26,
    ICSR_PENDSVCLR = 1 << 27,
    ICSR_PENDSVSET = 1 << 28,
    AIRCR_SYSRESETREQ = 0x05fa0004, /* with the register's key */
    CCR_STKALIGN = 1 << 9,
    CCR_DC = 1 << 16,
    CCR_IC = 1 << 17,
    CTRL_ENABLE = 1 << 0,
    CTRL_HFNMIENA = 1 << 1,   /* it binds the handlers of HardFault and NMI too */
    CTRL_PRIVDEFENA = 1 << 2, /* the default memory map applies outside the MPU's regions */
    RASR_ENABLE = 1 << 0,
    RASR_WRITE_THROUGH = 2 << 16,
    RASR_WRITE_BACK = 3 << 16,
    RLAR_ENABLE = 1 << 0,
    MPU_GRANULE = 32,
};

/* 0 on a core without an MPU. */
static inline uint32_t kb_mpu_regions(void)
{
    return MPU_TYPE >> 8 & 0xff;
}

/* Completes every memory access, and makes the next instruction see the effect. */
static inline __attribute__((always_inline)) void kb_barrier(void)
{
    __asm__ volatile("dsb\n\tisb" ::: "memory");
}

#endif
