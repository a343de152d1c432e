/* Writing the two TLV areas. */
#ifndef TOOL_IMAGES_TLVS_H
#define TOOL_IMAGES_TLVS_H

#include "io/buffer.h"

void tlv_append(struct buffer *records, uint16_t type, struct bytes value);

/* The records behind their area's prefix. */
struct bytes tlv_area(uint16_t magic, const struct buffer *records);

#endif
