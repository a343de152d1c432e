/* Products modulo 2^127 - 1, by the long multiply. */
#include "crypto/qdsa/field.h"

enum { WORDS = KB_F127_WORDS };

static void multiply_one(struct kb_f127 *x, const struct kb_f127 *y, uint32_t weight)
{
    uint32_t product[2 * WORDS];
#pragma GCC unroll 4
    for (unsigned i = 0; i < WORDS; i++) {
        uint64_t sum = 0;
#pragma GCC unroll 4
        for (unsigned j = 0; j < WORDS; j++) {
            sum = (sum >> 32) + (uint64_t)x->words[i] * y->words[j] + (i ? product[i + j] : 0);
            product[i + j] = (uint32_t)sum;
        }
        product[i + WORDS] = (uint32_t)(sum >> 32);
    }
    uint64_t sum = 0;
#pragma GCC unroll 4
    for (unsigned i = 0; i < WORDS; i++) { /* 2^128 = 2 */
        sum = (sum >> 32) + (uint64_t)product[i] * weight +
              (uint64_t)product[i + WORDS] * (uint32_t)(2 * weight);
        x->words[i] = (uint32_t)sum;
    }
    kb_f127_fold(x, (uint32_t)(sum >> 31));
}

void kb_f127_multiply(struct kb_f127 *x, const struct kb_f127 *y, const uint16_t *weights)
{
    while (*weights)
        multiply_one(x++, y++, *weights++);
}

void kb_f127_square(struct kb_f127 *x, const uint16_t *weights)
{
    kb_f127_multiply(x, x, weights);
}
