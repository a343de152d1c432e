/* Tells a record that was written whole from one that was torn. It is no defence against a forger.
 */
#ifndef KB_STORAGE_CHECKSUM_H
#define KB_STORAGE_CHECKSUM_H

#include <stdint.h>

/* Each round is a bijection of the sum, so any change to one word shows. */
static inline __attribute__((always_inline)) uint32_t
kb_checksum(uint32_t sum, const uint32_t *words, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++) {
        sum = (sum ^ words[i]) * UINT32_C(0x9e3779b1);
        sum ^= sum >> 15;
    }
    return sum;
}

#endif
