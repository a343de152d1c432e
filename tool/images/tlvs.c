#include "images/tlvs.h"

#include "keelboot/image.h"

void tlv_append(struct buffer *records, uint16_t type, struct bytes value)
{
    size_t area_size = KB_TLV_PREFIX + records->size + KB_TLV_PREFIX + value.size;
    if (area_size > UINT16_MAX)
        fail("TLV 0x%02x: with its %s bytes the TLV area takes %s, and the format allows %s; put "
             "large data in the payload",
             type, grouped(value.size), grouped(area_size), grouped(UINT16_MAX));
    buffer_append_le(records, type, 2);
    buffer_append_le(records, (uint32_t)value.size, 2);
    buffer_append(records, value);
}

struct bytes tlv_area(uint16_t magic, const struct buffer *records)
{
    struct buffer area = {0};
    buffer_append_le(&area, magic, 2);
    buffer_append_le(&area, (uint32_t)(KB_TLV_PREFIX + records->size), 2);
    buffer_append(&area, buffer_bytes(records));
    return buffer_bytes(&area);
}
