/* HighBits and w1Encode. The bytes are written behind the coefficients that are still to be read.
 */
#include "crypto/mldsa/poly.h"

void kb_mldsa_pack_high_bits16(kb_mldsa_poly w)
{
    uint8_t *bytes = (uint8_t *)w;
    for (const int32_t *x = w; x != w + KB_MLDSA_N; x += 2)
        *bytes++ = (uint8_t)(kb_mldsa_high_bits(x[0], 16) | kb_mldsa_high_bits(x[1], 16) << 4);
}

void kb_mldsa_pack_high_bits44(kb_mldsa_poly w)
{
    uint8_t *bytes = (uint8_t *)w;
    for (const int32_t *x = w; x != w + KB_MLDSA_N; x += 4, bytes += 3) {
        uint32_t group = 0;
        for (unsigned i = 4; i--;)
            group = group << 6 | kb_mldsa_high_bits(x[i], 44);
        kb_store_le16(bytes, (uint16_t)group);
        bytes[2] = (uint8_t)(group >> 16);
    }
}
