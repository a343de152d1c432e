#include "crypto/inverse/steps.h"

static void negate_and_swap(uint32_t *first, uint32_t *second)
{
    uint32_t negated = -*first;
    *first = *second;
    *second = negated;
}

/* The row of f is doubled where that of g would be halved, which keeps the entries whole. */
int32_t kb_divsteps(struct kb_transition *transition, int32_t delta, uint32_t f, uint32_t g)
{
    uint32_t u = 1, v = 0, q = 0, r = 1;

    for (unsigned left = KB_DIVSTEPS; left; left--) {
        if (g & 1) {
            if (delta > 0) {
                delta = -delta;
                negate_and_swap(&f, &g);
                negate_and_swap(&u, &q);
                negate_and_swap(&v, &r);
            }
            g += f;
            q += u;
            r += v;
        }
        delta++;
        g >>= 1;
        u <<= 1;
        v <<= 1;
    }
    *transition = (struct kb_transition){(int32_t)u, (int32_t)v, (int32_t)q, (int32_t)r};
    return delta;
}
