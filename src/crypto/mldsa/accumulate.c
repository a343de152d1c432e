#include "crypto/mldsa/poly.h"

size_t kb_mldsa_accumulate(int32_t *w, const int32_t *v, const uint32_t *candidates, size_t groups)
{
    for (; groups; groups--, w += 4, v += 4, candidates += 3) {
        int32_t a = (int32_t)(candidates[0] << 9 >> 9);
        int32_t b = (int32_t)(candidates[0] >> 24 | candidates[1] << 17 >> 9);
        int32_t c = (int32_t)(candidates[1] >> 16 | candidates[2] << 25 >> 9);
        int32_t d = (int32_t)(candidates[2] << 1 >> 9);
        if (a >= KB_MLDSA_Q || b >= KB_MLDSA_Q || c >= KB_MLDSA_Q || d >= KB_MLDSA_Q)
            break;
        w[0] += kb_mldsa_multiply(a, v[0]);
        w[1] += kb_mldsa_multiply(b, v[1]);
        w[2] += kb_mldsa_multiply(c, v[2]);
        w[3] += kb_mldsa_multiply(d, v[3]);
    }
    return groups;
}
