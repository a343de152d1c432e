/* PKCS#8 and SubjectPublicKeyInfo: the two forms from which a scheme claims its keys. */
#include "schemes/key.h"

#include <openssl/objects.h>
#include <string.h>

#include "pki/der.h"
#include "schemes/scheme.h"

static bool take_apart(struct bytes der, struct key_info *info)
{
    struct bytes fields, version;
    if (!der_take(&der, DER_SEQUENCE, &fields))
        return false;
    info->is_private = der_take(&fields, DER_INTEGER, &version);
    if (!der_take(&fields, DER_SEQUENCE, &info->parameters))
        return false;
    info->algorithm = der_take_object(&info->parameters);
    if (!info->algorithm)
        return false;
    if (info->is_private)
        return der_take(&fields, DER_OCTET_STRING, &info->key);

    struct bytes bits; /* the first byte counts the unused ones */
    if (!der_take(&fields, DER_BIT_STRING, &bits) || !bits.size || bits.data[0])
        return false;
    info->key = bytes_from(bits, 1);
    return true;
}

static const char *object_name(const char *dotted)
{
    int known = OBJ_txt2nid(dotted);
    return known == NID_undef ? dotted : OBJ_nid2ln(known);
}

struct key key_from_der(const char *name, struct bytes der)
{
    struct key_info info = {.name = name, .whole = der};
    if (!take_apart(der, &info))
        key_fail_damaged(name);
    for (const struct scheme *const *scheme = schemes; *scheme; scheme++) {
        struct key key = {.name = name, .scheme = *scheme};
        if (key.scheme->recognise(&info, &key))
            return key;
    }
    const char *curve = der_take_object(&info.parameters);
    fail("%s: this is a key for %s%s; one of these types is needed: %s", name,
         object_name(info.algorithm), curve ? text_of(" on %s", object_name(curve)) : "",
         scheme_names());
}

void key_fail_damaged(const char *name)
{
    fail("%s: the key is damaged or cut off; copy the file again", name);
}

static void append_algorithm(struct buffer *fields, const char *algorithm, struct bytes parameters)
{
    struct buffer identifier = {0};
    der_append_object(&identifier, algorithm);
    buffer_append(&identifier, parameters);
    der_append(fields, DER_SEQUENCE, buffer_bytes(&identifier));
}

struct bytes key_wrap_private(const char *algorithm, struct bytes parameters, struct bytes key)
{
    struct buffer fields = {0};
    der_append_unsigned(&fields, (struct bytes){0}); /* the version */
    append_algorithm(&fields, algorithm, parameters);
    der_append(&fields, DER_OCTET_STRING, key);
    return der_wrap(DER_SEQUENCE, buffer_bytes(&fields));
}

struct bytes key_wrap_public(const char *algorithm, struct bytes parameters, struct bytes key)
{
    struct buffer fields = {0}, bits = {0};
    append_algorithm(&fields, algorithm, parameters);
    buffer_fill(&bits, 0, 1);
    buffer_append(&bits, key);
    der_append(&fields, DER_BIT_STRING, buffer_bytes(&bits));
    return der_wrap(DER_SEQUENCE, buffer_bytes(&fields));
}
