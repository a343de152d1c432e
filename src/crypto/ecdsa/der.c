/* SEQUENCE { INTEGER r, INTEGER s }. Every length is below 128, so DER gives it as one byte. */
#include "crypto/ecdsa/ecdsa.h"

enum { TAG_INTEGER = 0x02, TAG_SEQUENCE = 0x30, HEADER_SIZE = 2, SIGN_BIT = 0x80 };

/* Returns the number of bytes read, or 0 unless they are a minimal, non-negative integer that
 * fits. */
static size_t read_integer(uint8_t *raw, size_t width, const uint8_t *der, size_t size)
{
    if (size <= HEADER_SIZE || der[0] != TAG_INTEGER)
        return 0;
    const uint8_t *digits = der + HEADER_SIZE;
    size_t length = der[1];
    if (length == 0 || length > size - HEADER_SIZE || digits[0] & SIGN_BIT)
        return 0;

    bool padded = length > 1 && digits[0] == 0;
    if ((padded && !(digits[1] & SIGN_BIT)) || length - padded > width)
        return 0;
    for (size_t i = 1; i <= width; i++)
        raw[width - i] = i <= length ? digits[length - i] : 0;
    return HEADER_SIZE + length;
}

bool kb_ecdsa_from_der(uint8_t *raw, size_t width, const uint8_t *der, size_t size)
{
    if (size < HEADER_SIZE || der[0] != TAG_SEQUENCE || der[1] > size - HEADER_SIZE)
        return false;
    size_t end = HEADER_SIZE + (size_t)der[1];
    size_t at = HEADER_SIZE;

    for (size_t i = 0; i < 2; i++) {
        size_t used = read_integer(raw + i * width, width, der + at, end - at);
        if (!used)
            return false;
        at += used;
    }
    while (size > end && der[size - 1] == 0)
        size--;
    return at == size;
}
