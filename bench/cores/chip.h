/* The registers through which the imaginary chip's cores meet: port.c uses them, and cluster.c
 * acts on them. */
#ifndef BENCH_CORES_CHIP_H
#define BENCH_CORES_CHIP_H

enum { CLUSTER_REGISTERS = 0x40001000 };

/* One word each. */
enum cluster_register {
    CLUSTER_WORK, /* the function and the argument for the next start */
    CLUSTER_JOB,
    CLUSTER_START, /* takes the number of cores */
    CLUSTER_WAKE,
    CLUSTER_PARK,
    CLUSTER_SLEEP,   /* a read sleeps, and gives 1 if it was woken */
    CLUSTER_ENTROPY, /* each read gives new bits */
};

#endif
