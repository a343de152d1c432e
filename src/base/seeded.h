/* SplitMix64: numbers that a seed repeats, for simulations and tests. Never for keys. */
#ifndef KB_BASE_SEEDED_H
#define KB_BASE_SEEDED_H

#include <stddef.h>
#include <stdint.h>

static inline uint64_t seeded_next(uint64_t *seed)
{
    uint64_t mixed = *seed += UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ mixed >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94d049bb133111eb);
    return mixed ^ mixed >> 31;
}

static inline uint32_t seeded_below(uint64_t *seed, uint32_t bound)
{
    return (uint32_t)(seeded_next(seed) % bound);
}

static inline void seeded_fill(uint64_t *seed, void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)bytes)[i] = (uint8_t)seeded_next(seed);
}

#endif
