/* Frames and returns of each shape that a compiler makes. top() folds all results into one. */
#include <stdarg.h>
#include <stdint.h>

#define APART static __attribute__((noinline))

struct triple {
    uint32_t words[3];
};

static volatile uint32_t sink;

uint32_t top(uint32_t seed);

APART uint32_t leaf(uint32_t value)
{
    return value * 31 + sink;
}

APART uint32_t sum_of(unsigned count, ...)
{
    va_list rest;
    uint32_t sum = 0;

    va_start(rest, count);
    while (count--)
        sum = leaf(sum + va_arg(rest, uint32_t));
    va_end(rest);
    return sum;
}

/* The structure lies partly in registers and partly on the stack. */
APART uint32_t by_value(uint32_t first, uint32_t second, struct triple triple)
{
    return leaf(first) + triple.words[second % 3];
}

APART uint64_t wide(uint64_t a, uint32_t b, uint32_t c, uint32_t d, uint32_t e, uint32_t f)
{
    uint32_t g = leaf(b), h = leaf(c), i = leaf(d), j = leaf(e), k = leaf(f);

    return (a << 7) + leaf(g ^ b) + leaf(h ^ c) + leaf(i ^ d) + leaf(j ^ e) + leaf(k ^ f) + g * k;
}

APART uint32_t deep(uint32_t value)
{
    volatile uint32_t words[1301];

    words[value % 1024] = value;
    return leaf(words[value % 1024]) + 1;
}

/* At -O2 the first way out comes before the frame, and the second has a condition. */
APART uint32_t early(uint32_t value)
{
    if (!value)
        return 7;
    value = leaf(value);
    if (value & 1)
        return value;
    return leaf(value) + leaf(value + 1);
}

/* Its size has no encoding once a word is taken off. */
APART uint32_t deeper(uint32_t value)
{
    volatile uint32_t words[2048];

    words[value % 2048] = value;
    return leaf(words[value % 2048]) + 1;
}

/* Neither the order of a list, nor two instructions on a line, nor a label is a compiler's. */
APART uint32_t by_hand(uint32_t value)
{
    uint32_t result = leaf(value);

    __asm__ volatile(".syntax unified\n\tb 1f\n\tudf #1\n1:\tpush {%0}; movs %0, #1; pop {%0}"
                     : "+l"(result)
                     :
                     : "cc");
    return result;
}

APART __attribute__((section(".ramfunc"))) uint32_t in_ram(uint32_t value)
{
    return leaf(value) ^ leaf(~value);
}

uint32_t top(uint32_t seed)
{
    const struct triple triple = {{seed, leaf(seed), seed * 3}};
    uint64_t both = wide(seed, seed + 1, seed + 2, seed + 3, seed + 4, seed + 5);

    return sum_of(5, seed, early(seed), early(seed + 1), deep(seed), in_ram(seed)) + deeper(seed) +
           by_hand(seed) + by_value(seed, seed + 1, triple) + (uint32_t)both +
           (uint32_t)(both >> 32);
}
