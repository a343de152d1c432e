#include "crypto/rsa/products.h"

void kb_rsa_strip(uint32_t *sum, uint32_t block[KB_RSA_STRIP], const uint32_t *stream, size_t count)
{
    uint32_t window[KB_RSA_STRIP] = {0};
    for (size_t i = 0; i < count; i++) {
        uint32_t *low = &sum[i];
        for (size_t j = 0; j < KB_RSA_STRIP; low = &window[j++]) {
            uint64_t wide = (uint64_t)block[j] * stream[i] + *low + window[j];
            *low = (uint32_t)wide;
            window[j] = (uint32_t)(wide >> 32);
        }
    }
    for (size_t j = 0; j < KB_RSA_STRIP; j++)
        block[j] = window[j];
}
