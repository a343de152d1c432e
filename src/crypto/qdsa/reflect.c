#include "crypto/qdsa/field.h"

/* Modulo 2^127 - 1, halving rotates the 127 bits. */
static void halve(struct kb_f127 *x)
{
    uint32_t lowest = x->words[0] & 1;
    for (unsigned i = 0; i < 3; i++)
        x->words[i] = x->words[i] >> 1 | x->words[i + 1] << 31;
    x->words[3] = x->words[3] >> 1 | lowest << 30;
}

void kb_f127_reflect(struct kb_f127 *x, unsigned count)
{
    for (; count--; x += 4) {
        struct kb_f127 shift;
        uint64_t sum = 0;
        for (unsigned i = 0; i < KB_F127_WORDS; i++) {
            sum = (sum >> 32) + x[0].words[i] + x[1].words[i] + x[2].words[i] + x[3].words[i];
            shift.words[i] = (uint32_t)sum;
        }
        kb_f127_fold(&shift, (uint32_t)(sum >> 31));
        halve(&shift);
        kb_f127_negate(&shift);
        for (struct kb_f127 *element = x; element < x + 4; element++) {
            sum = 0;
#pragma GCC unroll 4
            for (unsigned i = 0; i < KB_F127_WORDS; i++) {
                sum = (sum >> 32) + element->words[i] + shift.words[i];
                element->words[i] = (uint32_t)sum;
            }
        }
    }
}
