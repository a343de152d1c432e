#include "crypto/scalar/recode.h"

unsigned kb_window_recode(int8_t digits[KB_WINDOW_DIGITS], const uint32_t scalar[KB_SCALAR_WORDS],
                          unsigned width)
{
    const uint8_t *bytes = (const uint8_t *)scalar;
    const int32_t half = 1 << (width - 1);
    int32_t rest = bytes[0]; /* the bits read so far, less the digits given, over 2^i */
    unsigned count = 0;

    for (unsigned i = 0; i < KB_WINDOW_DIGITS; i++, rest >>= 1) {
        if (i % 8 == 0 && i < 248)
            rest += bytes[i / 8 + 1] << 8;
        digits[i] = 0;
        if (rest & 1) {
            int32_t digit = ((rest + half) & (2 * half - 1)) - half;
            digits[i] = (int8_t)digit;
            rest -= digit;
            count = i + 1;
        }
    }
    return count;
}

/* The signs b stand for 2 b - (2^length - 1), so b = (scalar - 1) / 2 + 2^(length - 1). */
void kb_comb_recode(struct kb_comb *comb, const uint32_t scalar[KB_SCALAR_WORDS], unsigned length)
{
    uint32_t above = 0;

    comb->signs[KB_SCALAR_WORDS] = 0;
    for (unsigned i = KB_SCALAR_WORDS; i--; above = scalar[i])
        comb->signs[i] = scalar[i] >> 1 | above << 31;
    comb->signs[(length - 1) / 32] |= UINT32_C(1) << (length - 1) % 32;
}
