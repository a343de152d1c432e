/* Integers in byte strings of any alignment. Every supported core is little-endian. */
#ifndef KB_BASE_BYTES_H
#define KB_BASE_BYTES_H

#include <stdint.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "keelboot needs a little-endian core");

#define KB_COUNT(array) (sizeof(array) / sizeof *(array))

/* One load or store where the core allows unaligned access, and bytes where it does not. */
struct __attribute__((packed, may_alias)) kb_unaligned {
    uint32_t word;
};

static inline uint16_t kb_load_le16(const uint8_t *bytes)
{
    return (uint16_t)(bytes[0] | bytes[1] << 8);
}

static inline uint32_t kb_load_le32(const uint8_t *bytes)
{
    return ((const struct kb_unaligned *)bytes)->word;
}

static inline uint32_t kb_load_be32(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static inline void kb_store_le16(uint8_t *bytes, uint16_t value)
{
    bytes[0] = (uint8_t)value;
    bytes[1] = (uint8_t)(value >> 8);
}

static inline void kb_store_le32(uint8_t *bytes, uint32_t value)
{
    ((struct kb_unaligned *)bytes)->word = value;
}

static inline void kb_store_be32(uint8_t *bytes, uint32_t value)
{
    for (int i = 3; i >= 0; i--, value >>= 8)
        bytes[i] = (uint8_t)value;
}

static inline uint32_t kb_ror32(uint32_t word, unsigned bits)
{
    return word >> bits | word << (32 - bits);
}

#endif
