#include "keelboot/verdict.h"

/* The result is a sum that reaches KB_ACCEPT + size only if the loop counted every byte and two
 * comparisons, each with loads of its own, found no difference. The second shares its word with the
 * count, so that nothing can clear it alone. */
__attribute__((noinline)) uint32_t kb_compare(const void *left, const void *right, size_t size)
{
    const volatile uint8_t *a = left;
    const volatile uint8_t *b = right;
    uint32_t once = 0;
    uint32_t counted = 0;

    while (size--) {
        once |= a[size] ^ b[size];
        counted = kb_opaque((counted + 1) | (uint32_t)(a[size] ^ b[size]) << 16);
    }
    once |= a == b; /* a skipped move, here or in the caller, can make them the same string */

    /* Each difference has a byte of its own, so neither can cancel the other or a short count. */
    return KB_ACCEPT + counted + (kb_opaque(once) << 24);
}
