/* The field's operations that lie outside the ladder. */
#include "crypto/qdsa/field.h"

const uint16_t kb_f127_ones[5] = {1, 1, 1, 1, 0};

void kb_f127_set(struct kb_f127 *x, int32_t value)
{
    uint32_t sign = 0 - ((uint32_t)value >> 31);
    x->words[0] = (uint32_t)value + sign;
    x->words[1] = x->words[2] = sign;
    x->words[3] = sign >> 1;
}

void kb_f127_add(struct kb_f127 *x, const struct kb_f127 *y)
{
    uint64_t sum = 0;
    for (unsigned i = 0; i < KB_F127_WORDS; i++) {
        sum = (sum >> 32) + x->words[i] + y->words[i];
        x->words[i] = (uint32_t)sum;
    }
    kb_f127_fold(x, x->words[3] >> 31);
}

void kb_f127_negate(struct kb_f127 *x)
{
    for (unsigned i = 0; i < KB_F127_WORDS; i++)
        x->words[i] = ~x->words[i];
    x->words[3] &= KB_F127_TOP_MASK;
}

bool kb_f127_settle(struct kb_f127 *x)
{
    uint32_t *words = x->words;
    uint32_t missing = ~(words[0] & words[1] & words[2]) | (words[3] ^ KB_F127_TOP_MASK);
    uint32_t keep = 0 - ((missing | (0 - missing)) >> 31);
    uint32_t any = 0;
    for (unsigned i = 0; i < KB_F127_WORDS; i++)
        any |= words[i] &= keep;
    return ~(any | (0 - any)) >> 31;
}

void kb_f127_times(struct kb_f127 *x, const struct kb_f127 *y)
{
    kb_f127_multiply(x, y, KB_F127_PLAIN(1));
}

void kb_f127_scale(struct kb_f127 *x, int32_t factor)
{
    struct kb_f127 y;
    kb_f127_set(&y, factor);
    kb_f127_times(x, &y);
}

void kb_f127_square_times(struct kb_f127 *x, unsigned count)
{
    while (count--)
        kb_f127_square(x, KB_F127_PLAIN(1));
}

/* The exponent p - 2 is 125 ones in binary, then 01. */
void kb_f127_invert(struct kb_f127 *x)
{
    enum { ONES = 125 };
    const struct kb_f127 base = *x;
    for (unsigned shift = 6; shift > 0; shift--) {
        const struct kb_f127 before = *x; /* its exponent is ONES >> shift ones */
        kb_f127_square_times(x, ONES >> shift);
        kb_f127_times(x, &before);
        if (ONES >> (shift - 1) & 1) {
            kb_f127_square_times(x, 1);
            kb_f127_times(x, &base);
        }
    }
    kb_f127_square_times(x, 2);
    kb_f127_times(x, &base);
}
