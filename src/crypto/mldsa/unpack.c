/* BitUnpack for z, with the check of its norm. A field holds gamma1 - z. */
#include "crypto/mldsa/poly.h"

/* Stores z, and returns whether -bound < z < bound. */
KB_MLDSA_INLINE bool put(int32_t *z, int32_t field, unsigned bits, int32_t bound)
{
    *z = (1 << (bits - 1)) - field;
    return (uint32_t)(*z + bound - 1) < (uint32_t)(2 * bound - 1);
}

bool kb_mldsa_unpack_z18(kb_mldsa_poly z, const uint8_t *bytes, int32_t bound)
{
    for (const int32_t *end = z + KB_MLDSA_N; z != end; z += 4, bytes += 9) {
        uint32_t low = kb_load_le32(bytes);
        uint32_t high = kb_load_le32(bytes + 4);
        if (!put(z, (int32_t)(low << 14 >> 14), 18, bound) ||
            !put(z + 1, (int32_t)(low >> 18 | high << 28 >> 14), 18, bound) ||
            !put(z + 2, (int32_t)(high << 10 >> 14), 18, bound) ||
            !put(z + 3, (int32_t)(high >> 22) | bytes[8] << 10, 18, bound))
            return false;
    }
    return true;
}

bool kb_mldsa_unpack_z20(kb_mldsa_poly z, const uint8_t *bytes, int32_t bound)
{
    for (const int32_t *end = z + KB_MLDSA_N; z != end; z += 2, bytes += 5) {
        uint32_t low = kb_load_le32(bytes);
        if (!put(z, (int32_t)(low << 12 >> 12), 20, bound) ||
            !put(z + 1, (int32_t)(low >> 20) | bytes[4] << 12, 20, bound))
            return false;
    }
    return true;
}
