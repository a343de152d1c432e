#include "crypto/p256/field.h"

void kb_p256_mul(kb_p256_element result, const kb_p256_element a, const kb_p256_element b)
{
    kb_mont_mul(result, a, b, &kb_p256_curve.field);
}

void kb_p256_sqr(kb_p256_element result, const kb_p256_element a)
{
    kb_p256_mul(result, a, a);
}
