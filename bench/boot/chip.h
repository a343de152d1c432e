/* The registers of the benchmark's imaginary chip: port.c writes them, and rig.c acts on them. */
#ifndef BENCH_BOOT_CHIP_H
#define BENCH_BOOT_CHIP_H

enum { CHIP_REGISTERS = 0x40000000 };

/* One word each. */
enum chip_register {
    CHIP_ADDRESS, /* of the next flash operation */
    CHIP_SIZE,
    CHIP_PROGRAM, /* takes the address of the bytes in RAM */
    CHIP_ERASE,
    CHIP_FEED,
    CHIP_JUMP, /* takes the entry address */
};

#endif
