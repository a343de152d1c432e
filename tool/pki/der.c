#include "pki/der.h"

#include <openssl/asn1.h>
#include <openssl/objects.h>

enum { ASN1_FAILED = 0x80, ASN1_INDEFINITE = 0x01, OBJECT_TEXT_MAX = 128, HEADER_MAX = 8 };

bool der_take(struct bytes *der, uint8_t tag, struct bytes *content)
{
    if (!der->size || der->data[0] != tag)
        return false;
    const uint8_t *start = der->data;
    long size;
    int number, class;
    if (ASN1_get_object(&start, &size, &number, &class, (long)der->size) &
        (ASN1_FAILED | ASN1_INDEFINITE))
        return false;
    *content = (struct bytes){start, (size_t)size};
    *der = bytes_from(*der, (size_t)(start + size - der->data));
    return true;
}

const char *der_take_object(struct bytes *der)
{
    const uint8_t *next = der->data;
    ASN1_OBJECT *object = der->size ? d2i_ASN1_OBJECT(NULL, &next, (long)der->size) : NULL;
    if (!object)
        return NULL;
    char *dotted = allocate(OBJECT_TEXT_MAX);
    OBJ_obj2txt(dotted, OBJECT_TEXT_MAX, object, 1);
    ASN1_OBJECT_free(object);
    *der = bytes_from(*der, (size_t)(next - der->data));
    return dotted;
}

static struct bytes without_leading_zeros(struct bytes number)
{
    while (number.size && number.data[0] == 0)
        number = bytes_from(number, 1);
    return number;
}

bool der_take_unsigned(struct bytes *der, struct bytes *magnitude)
{
    struct bytes content;
    if (!der_take(der, DER_INTEGER, &content) || !content.size || content.data[0] & 0x80)
        return false;
    *magnitude = without_leading_zeros(content);
    return true;
}

void der_append(struct buffer *der, uint8_t tag, struct bytes content)
{
    uint8_t header[HEADER_MAX], *end = header;
    ASN1_put_object(&end, 0, (int)content.size, 0, 0);
    header[0] = tag;
    buffer_append(der, (struct bytes){header, (size_t)(end - header)});
    buffer_append(der, content);
}

void der_append_object(struct buffer *der, const char *dotted)
{
    ASN1_OBJECT *object = OBJ_txt2obj(dotted, 1);
    if (!object)
        fail("%s is not an object identifier", dotted);
    der_append(der, DER_OBJECT, (struct bytes){OBJ_get0_data(object), OBJ_length(object)});
    ASN1_OBJECT_free(object);
}

void der_append_unsigned(struct buffer *der, struct bytes magnitude)
{
    magnitude = without_leading_zeros(magnitude);
    struct buffer content = {0};
    buffer_fill(&content, 0, !magnitude.size || magnitude.data[0] & 0x80 ? 1 : 0);
    buffer_append(&content, magnitude);
    der_append(der, DER_INTEGER, buffer_bytes(&content));
}

struct bytes der_wrap(uint8_t tag, struct bytes content)
{
    struct buffer der = {0};
    der_append(&der, tag, content);
    return buffer_bytes(&der);
}
