/* Bits 255 and up are settled first, from the top words alone, and enter at the bottom as a
 * multiple of 2^255 = 19. One pass of carries then follows, which cannot leave the top word. */
#include "crypto/field25519/field.h"

enum { TOP = KB_FIELD_WORDS - 1 };

void kb_field_add(kb_field sum, const kb_field a, const kb_field b)
{
    const uint64_t top = (uint64_t)a[TOP] + b[TOP];
    uint32_t carry = 19 * (uint32_t)(top >> 31);

#pragma GCC unroll 7
    for (unsigned i = 0; i < TOP; i++) {
        uint32_t partial = a[i] + carry, word = partial + b[i];
        carry = (uint32_t)(partial < carry) + (word < partial);
        sum[i] = word;
    }
    sum[TOP] = ((uint32_t)top & INT32_MAX) + carry;
}

/* The top word keeps 2 in hand, the most that the words below can borrow. */
void kb_field_subtract(kb_field difference, const kb_field a, const kb_field b)
{
    const int64_t top = (int64_t)a[TOP] - b[TOP] - 2;
    int64_t carry = 19 * (int32_t)(top >> 31);

#pragma GCC unroll 7
    for (unsigned i = 0; i < TOP; i++) {
        carry += (int64_t)a[i] - b[i];
        difference[i] = (uint32_t)carry;
        carry >>= 32;
    }
    difference[TOP] = ((uint32_t)top & INT32_MAX) + 2 + (uint32_t)carry;
}
