#include "crypto/bignum/bignum.h"
#include "crypto/field25519/field.h"

enum { TOP = KB_FIELD_WORDS - 1 };

const kb_field kb_field_prime = {
    UINT32_MAX - 18, UINT32_MAX, UINT32_MAX, UINT32_MAX,
    UINT32_MAX,      UINT32_MAX, UINT32_MAX, INT32_MAX,
};

/* Clears bit 255 and adds 19 for it, and 19 `multiple` besides. */
static void fold_top_bit(kb_field a, int32_t multiple)
{
    int64_t carry = 19 * ((int32_t)(a[TOP] >> 31) + multiple);

    a[TOP] &= INT32_MAX;
    for (unsigned i = 0; i < KB_FIELD_WORDS; i++, carry >>= 32) {
        carry += a[i];
        a[i] = (uint32_t)carry;
    }
}

/* The first fold leaves 19 more than a number below 2 p, and sets bit 255 if that is p or more. */
void kb_field_canonicalize(kb_field a)
{
    fold_top_bit(a, 1);
    fold_top_bit(a, -1);
}

__attribute__((noinline)) bool kb_field_is_zero(kb_field a)
{
    kb_field_canonicalize(a);
    return kb_limbs_are_zero(a, KB_FIELD_WORDS);
}
