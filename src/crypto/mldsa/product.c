/* One row of a prepared key times a vector. Three words hold four coefficients of an entry: each
 * word is itself a representative of one, and their low bytes spell the fourth. */
#include "crypto/mldsa/poly.h"

KB_MLDSA_INLINE void product(int32_t *w, const uint32_t *row, const int32_t *vector,
                             unsigned entries)
{
    for (const int32_t *end = w + KB_MLDSA_N; w != end; w += 4, vector += 4) {
        int64_t sum0 = 0, sum1 = 0, sum2 = 0, sum3 = 0;
#pragma GCC unroll 8
        for (unsigned at = 0; at != entries * KB_MLDSA_N; at += KB_MLDSA_N) {
            const int32_t *v = vector + at;
            const uint8_t *bytes = (const uint8_t *)row;
            sum0 += (int64_t)(int32_t)row[0] * v[0];
            sum1 += (int64_t)(int32_t)row[1] * v[1];
            sum2 += (int64_t)(int32_t)row[2] * v[2];
            sum3 += (int64_t)(bytes[0] | bytes[4] << 8 | bytes[8] << 16) * v[3];
            row += 3;
        }
        w[0] = kb_mldsa_montgomery(sum0);
        w[1] = kb_mldsa_montgomery(sum1);
        w[2] = kb_mldsa_montgomery(sum2);
        w[3] = kb_mldsa_montgomery(sum3);
    }
}

void kb_mldsa_product5(kb_mldsa_poly w, const uint32_t *row, const int32_t *vector)
{
    product(w, row, vector, 5);
}

void kb_mldsa_product6(kb_mldsa_poly w, const uint32_t *row, const int32_t *vector)
{
    product(w, row, vector, 6);
}

void kb_mldsa_product8(kb_mldsa_poly w, const uint32_t *row, const int32_t *vector)
{
    product(w, row, vector, 8);
}
