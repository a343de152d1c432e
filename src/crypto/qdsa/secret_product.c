/* Products modulo 2^127 - 1 from 16-bit digits, for cores whose long multiply may stop early. */
#include "crypto/qdsa/field.h"

enum { DIGITS = 2 * KB_F127_WORDS };

static void multiply_one(struct kb_f127 *x, const struct kb_f127 *y, uint32_t weight)
{
    uint16_t *left = (uint16_t *)x->words;
    const uint16_t *right = (const uint16_t *)y->words;
    uint16_t product[2 * DIGITS];
    for (unsigned i = 0; i < DIGITS; i++)
        product[i] = 0;
    for (unsigned i = 0; i < DIGITS; i++) {
        uint32_t sum = 0;
        for (unsigned j = 0; j < DIGITS; j++) {
            sum = (sum >> 16) + (uint32_t)left[i] * right[j] + product[i + j];
            product[i + j] = (uint16_t)sum;
        }
        product[i + DIGITS] = (uint16_t)(sum >> 16);
    }
    uint32_t folded = 0;
    uint32_t weighed = 0;
    for (unsigned i = 0; i < DIGITS; i++) { /* 2^128 = 2 */
        folded = (folded >> 16) + product[i] + 2U * product[i + DIGITS];
        weighed = (weighed >> 16) + (folded & 0xffff) * weight;
        left[i] = (uint16_t)weighed;
    }
    kb_f127_fold(x, (weighed >> 15) + 2 * (folded >> 16) * weight);
}

void kb_f127_multiply_secret(struct kb_f127 *x, const struct kb_f127 *y, const uint16_t *weights)
{
    while (*weights)
        multiply_one(x++, y++, *weights++);
}
