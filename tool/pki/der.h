/* Just enough DER to look inside structures whose algorithm OpenSSL may not know. */
#ifndef TOOL_PKI_DER_H
#define TOOL_PKI_DER_H

#include "io/buffer.h"

enum der_tag {
    DER_INTEGER = 0x02,
    DER_BIT_STRING = 0x03,
    DER_OCTET_STRING = 0x04,
    DER_OBJECT = 0x06,
    DER_SEQUENCE = 0x30,
};

/* If `der` starts with a whole element that has this tag, steps over it and gives its content. */
bool der_take(struct bytes *der, uint8_t tag, struct bytes *content);

/* Likewise for an object identifier, which it gives in dotted form; NULL if there is none. */
const char *der_take_object(struct bytes *der);

/* Likewise for an integer that is not negative, which it gives without leading zeros. */
bool der_take_unsigned(struct bytes *der, struct bytes *magnitude);

void der_append(struct buffer *der, uint8_t tag, struct bytes content);
void der_append_object(struct buffer *der, const char *dotted);
void der_append_unsigned(struct buffer *der, struct bytes magnitude);
struct bytes der_wrap(uint8_t tag, struct bytes content);

#endif
