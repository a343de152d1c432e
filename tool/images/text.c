#include "images/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/bytes.h"
#include "io/text.h"
#include "pki/openssl.h"

struct kb_version version_parse(const char *what, const char *text)
{
    static const struct {
        const char *name;
        char separator;
        uint32_t most;
    } parts[] = {{"major", 0, UINT8_MAX},
                 {"minor", '.', UINT8_MAX},
                 {"revision", '.', UINT16_MAX},
                 {"build", '+', UINT32_MAX}};
    uint32_t values[KB_COUNT(parts)] = {0};
    const char *at = text;

    for (size_t i = 0; i < KB_COUNT(parts) && isdigit((unsigned char)*text); i++) {
        if (i && (at[0] != parts[i].separator || !isdigit((unsigned char)at[1])))
            continue;
        char *end;
        unsigned long long value = strtoull(i ? at + 1 : at, &end, 10);
        if (value > parts[i].most)
            fail("%s: the %s number in \"%s\" is out of range; it can be 0 to %" PRIu32, what,
                 parts[i].name, text, parts[i].most);
        values[i] = (uint32_t)value;
        at = end;
    }
    if (at == text || *at)
        fail("%s: \"%s\" is not a version; write major.minor.revision+build in numbers, such as "
             "1.2.3 or 1.2.3+4",
             what, text);
    return (struct kb_version){(uint8_t)values[0], (uint8_t)values[1], (uint16_t)values[2],
                               values[3]};
}

const char *version_text(const struct kb_version *version)
{
    return text_of("%u.%u.%u+%" PRIu32, version->major, version->minor, version->revision,
                   version->build);
}

static bool parse_literal(const char *text, struct buffer *uuid)
{
    if (strlen(text) == 2 * UUID_SIZE + 4 && text[8] == '-' && text[13] == '-' && text[18] == '-' &&
        text[23] == '-')
        text = text_of("%.8s%.4s%.4s%.4s%s", text, text + 9, text + 14, text + 19, text + 24);
    return hex_decode(bytes_of_text(text), uuid) && uuid->size == UUID_SIZE;
}

bool uuid_is_literal(const char *text)
{
    return parse_literal(text, &(struct buffer){0});
}

/* RFC 9562, section 5.5. */
struct bytes uuid_from_text(const char *text, struct bytes vendor)
{
    struct buffer literal = {0}, name = {0};
    if (parse_literal(text, &literal))
        return buffer_bytes(&literal);

    if (vendor.size)
        buffer_append(&name, vendor);
    else
        parse_literal("6ba7b810-9dad-11d1-80b4-00c04fd430c8", &name);
    buffer_append(&name, bytes_of_text(text));
    uint8_t *uuid = allocate(EVP_MAX_MD_SIZE);
    openssl_require(EVP_Q_digest(NULL, "SHA1", NULL, name.data, name.size, uuid, NULL), "hash");
    uuid[6] = (uuid[6] & 0x0f) | 0x50;
    uuid[8] = (uuid[8] & 0x3f) | 0x80;
    return (struct bytes){uuid, UUID_SIZE};
}

const char *uuid_text(struct bytes uuid)
{
    const char *hex = hex_of(uuid);
    return text_of("%.8s-%.4s-%.4s-%.4s-%s", hex, hex + 8, hex + 12, hex + 16, hex + 20);
}
