#include "keelboot/verdict.h"

/* The result is a sum that reaches KB_ACCEPT + size only if the loop counted every byte and two
 * accumulators, each with loads of its own, both stayed zero. */
__attribute__((noinline)) uint32_t kb_compare(const void *left, const void *right, size_t size)
{
    const volatile uint8_t *a = left;
    const volatile uint8_t *b = right;
    uint32_t once = 0;
    uint32_t again = 0;
    uint32_t counted = 0;

    while (size--) {
        once |= a[size] ^ b[size];
        again |= a[size] ^ b[size];
        counted = kb_opaque(counted + 1);
    }
    once |= a == b; /* a skipped move, here or in the caller, can make them the same string */

    /* Both are below 2^8, so neither can cancel the other or a short count. */
    return KB_ACCEPT + counted + (kb_opaque(once) << 24) + (kb_opaque(again) << 16);
}
