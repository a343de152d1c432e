#include "crypto/bignum/bignum.h"
#include "crypto/field25519/field.h"

void kb_field_multiply(kb_field product, const kb_field a, const kb_field b)
{
    uint32_t wide[2 * KB_FIELD_WORDS];

    kb_mul256(wide, a, b);
    kb_field_fold(product, wide);
}

void kb_field_square(kb_field power, const kb_field a, unsigned times)
{
    uint32_t wide[2 * KB_FIELD_WORDS];

    do {
        kb_sqr256(wide, a);
        kb_field_fold(power, wide);
        a = power;
    } while (--times);
}
