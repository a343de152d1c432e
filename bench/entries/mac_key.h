/* What the benchmark's MACs share. Each takes as much of the key as it needs. */
#ifndef BENCH_MAC_KEY_H
#define BENCH_MAC_KEY_H

#include "keelboot/crypto.h"

static const uint8_t bench_key[32] = {
    0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
    16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31,
};

void bench_hash(const uint8_t *message, size_t size, uint8_t *tag);

#endif
