#include "crypto/p256/field.h"

static uint32_t add_p(kb_p256_element result, const kb_p256_element a)
{
    return kb_limbs_add(result, a, kb_p256_constant(KB_CURVE_P), KB_P256_LIMBS);
}

void kb_p256_add(kb_p256_element result, const kb_p256_element a, const kb_p256_element b)
{
    uint32_t carry = kb_limbs_add(result, a, b, KB_P256_LIMBS);
    if (kb_limbs_sub(result, result, kb_p256_constant(KB_CURVE_P), KB_P256_LIMBS) > carry)
        add_p(result, result);
}

void kb_p256_sub(kb_p256_element result, const kb_p256_element a, const kb_p256_element b)
{
    if (kb_limbs_sub(result, a, b, KB_P256_LIMBS))
        add_p(result, result);
}

void kb_p256_half(kb_p256_element result, const kb_p256_element a)
{
    uint32_t above = 0;

    if (a[0] & 1) {
        above = add_p(result, a);
        a = result;
    }
    for (size_t i = KB_P256_LIMBS; i--;) {
        uint32_t limb = a[i];
        result[i] = limb >> 1 | above << 31;
        above = limb;
    }
}
