#include "inspection/describe.h"

#include <string.h>

#include "base/bytes.h"
#include "encryption/decrypt.h"
#include "images/parts_list.h"
#include "images/text.h"
#include "images/trailer.h"
#include "images/view.h"
#include "keelboot/keyring.h"

enum { DESCRIPTION_VERSION = 1, DEPENDENCY_SIZE = 12, FIRST_VENDOR_TYPE = 0xa0 };

struct named {
    uint32_t number;
    const char *name;
};

static const struct named flag_names[] = {
    {KB_FLAG_AES128, "encrypted-aes128"},   {KB_FLAG_AES256, "encrypted-aes256"},
    {KB_FLAG_NOT_BOOTABLE, "non-bootable"}, {KB_FLAG_RAM_LOAD, "ram-load"},
    {KB_FLAG_ROM_FIXED, "rom-fixed"},       {KB_FLAGS_COMPRESSED, "compressed"},
};

static const struct named tlv_names[] = {
    {KB_TLV_KEY_HASH, "key-hash"},
    {KB_TLV_PUBLIC_KEY, "public-key"},
    {KB_TLV_SHA256, "sha256"},
    {KB_TLV_SHA384, "sha384"},
    {KB_TLV_SHA512, "sha512"},
    {KB_TLV_RSA2048, "rsa2048"},
    {KB_TLV_ECDSA, "ecdsa"},
    {KB_TLV_RSA3072, "rsa3072"},
    {KB_TLV_ED25519, "ed25519"},
    {KB_TLV_PURE, "pure"},
    {KB_TLV_KEY_RSA, "wrapped-key-rsa"},
    {KB_TLV_KEY_AES, "wrapped-key-aes"},
    {KB_TLV_KEY_P256, "wrapped-key-p256"},
    {KB_TLV_KEY_X25519, "wrapped-key-x25519"},
    {KB_TLV_KEY_X25519_SHA512, "wrapped-key-x25519-sha512"},
    {KB_TLV_DEPENDENCY, "dependency"},
    {KB_TLV_COUNTER, "security-counter"},
    {KB_TLV_BOOT_RECORD, "boot-record"},
    {KB_TLV_VENDOR_UUID, "vendor-uuid"},
    {KB_TLV_CLASS_UUID, "class-uuid"},
    {KB_TLV_PARTS, "parts"},
    {KB_TLV_CIPHERTEXT, "ciphertext-digest"},
    {KB_TLV_KEY_ORDER, "key-order"},
    {KB_TLV_CARRIED_KEY, "manifest-public-key"},
    {KB_TLV_SIGNER, "manifest-signer"},
    {KB_TLV_SIGNATURE, "manifest-signature"},
};

static const char *tlv_name(uint16_t type)
{
    for (size_t i = 0; i < KB_COUNT(tlv_names); i++)
        if (tlv_names[i].number == type)
            return tlv_names[i].name;
    return type >= FIRST_VENDOR_TYPE ? "vendor" : "unknown";
}

static json_t *describe_flags(uint32_t flags)
{
    json_t *names = json_array();
    for (size_t i = 0; i < KB_COUNT(flag_names); i++) {
        if (flags & flag_names[i].number)
            json_array_append_new(names, json_string(flag_names[i].name));
        flags &= ~flag_names[i].number;
    }
    if (flags)
        json_array_append_new(names, json_sprintf("0x%x", flags));
    return names;
}

static json_t *describe_counter(const struct kb_image *image)
{
    uint32_t counter;
    return kb_image_value(image, KB_TLV_COUNTER, &counter, sizeof counter) == KB_OK
               ? json_integer(counter)
               : json_null();
}

static json_t *describe_uuid(const struct kb_image *image, uint16_t type)
{
    uint8_t uuid[UUID_SIZE];
    return kb_image_value(image, type, uuid, sizeof uuid) == KB_OK
               ? json_string(uuid_text((struct bytes){uuid, sizeof uuid}))
               : json_null();
}

static json_t *describe_dependencies(const struct kb_image *image)
{
    json_t *list = json_array();
    for (struct kb_tlv tlv = {0}; kb_image_next(image, &tlv) == KB_OK;) {
        if (tlv.type != KB_TLV_DEPENDENCY || tlv.size != DEPENDENCY_SIZE)
            continue;
        const uint8_t *value = view_value(image, &tlv).data;
        struct kb_version version;
        memcpy(&version, value + DEPENDENCY_SIZE - sizeof version, sizeof version);
        json_array_append_new(
            list, json_pack("{si ss}", "image", value[0], "version", version_text(&version)));
    }
    return list;
}

/* Adds the name to a set. */
static bool is_new(json_t *seen, const char *name)
{
    return !json_object_get(seen, name) && json_object_set_new(seen, name, json_true()) == 0;
}

static json_t *describe_digests(struct kb_image *image)
{
    json_t *list = json_array(), *seen = json_object();
    for (struct kb_tlv tlv = {0}; kb_image_next(image, &tlv) == KB_OK;) {
        const struct image_hash *hash = hash_of_tlv(tlv.type);
        if (!hash)
            continue;
        /* A digest that stands twice never matches. */
        bool matches = is_new(seen, hash->name) &&
                       kb_check_digest(image, hash->device, &(struct kb_trust){0}) == KB_OK;
        json_array_append_new(list, json_pack("{ss ss sb}", "hash", hash->name, "value",
                                              hex_of(view_value(image, &tlv)), "matches", matches));
    }
    json_decref(seen);
    return list;
}

static const struct scheme *scheme_of(uint16_t type)
{
    for (const struct scheme *const *scheme = schemes; *scheme; scheme++)
        if ((*scheme)->modes && (*scheme)->signature_type == type)
            return *scheme;
    return NULL;
}

/* The value is the scheme's number, the key's hash, and a digest of the same size. */
static json_t *describe_signer(struct bytes value)
{
    const struct scheme *scheme = scheme_of(value.data[0]);
    const char *type =
        scheme && is_in_manifest(scheme->modes) ? scheme->name : tlv_name(value.data[0]);
    return json_pack("{ss ss}", "type", text_of("manifest-%s", type), "key_hash",
                     hex_of((struct bytes){value.data + 1, value.size / 2}));
}

static json_t *describe_signatures(const struct kb_image *image)
{
    json_t *list = json_array();
    const struct image_hash *hash = &hash_sha256;
    const char *key_hash = NULL;
    for (struct kb_tlv tlv = {0}; kb_image_next(image, &tlv) == KB_OK;) {
        if (hash_of_tlv(tlv.type)) {
            hash = hash_of_tlv(tlv.type);
        } else if (tlv.type == KB_TLV_KEY_HASH) {
            key_hash = hex_of(view_value(image, &tlv));
        } else if (tlv.type == KB_TLV_PUBLIC_KEY) {
            key_hash = hex_of(hash_bytes(hash, view_value(image, &tlv)));
        } else if (tlv.type == KB_TLV_SIGNER && tlv.size) {
            json_array_append_new(list, describe_signer(view_value(image, &tlv)));
        } else if (scheme_of(tlv.type) && !kb_tlv_is_protected(image, &tlv)) {
            json_array_append_new(
                list, json_pack("{ss ss?}", "type", tlv_name(tlv.type), "key_hash", key_hash));
            key_hash = NULL;
        }
    }
    return list;
}

/* A key that signs twice stands once. */
static json_t *describe_key_ids(const json_t *signatures)
{
    json_t *list = json_array(), *seen = json_object();
    for (size_t i = 0; i < json_array_size(signatures); i++) {
        const char *hash =
            json_string_value(json_object_get(json_array_get(signatures, i), "key_hash"));
        const char *id = text_of("%.*s", 2 * KB_KEY_ID_SIZE, hash ? hash : "");
        if (*id && is_new(seen, id))
            json_array_append_new(list, json_string(id));
    }
    json_decref(seen);
    return list;
}

static json_t *describe_order(const struct kb_image *image)
{
    struct kb_order_head head;
    struct kb_tlv tlv;

    if (kb_image_find(image, KB_TLV_KEY_ORDER, &tlv) != KB_OK ||
        tlv.size % KB_KEY_ID_SIZE != sizeof head ||
        kb_image_read(image, tlv.offset, &head, sizeof head) != KB_OK ||
        head.format != KB_ORDER_FORMAT)
        return json_null();
    json_t *ids = json_array();
    for (size_t at = sizeof head; at < tlv.size; at += KB_KEY_ID_SIZE)
        json_array_append_new(
            ids,
            json_string(hex_of((struct bytes){view_value(image, &tlv).data + at, KB_KEY_ID_SIZE})));
    return json_pack("{so sb}", "retire", ids, "upgrade_policy", head.flags & KB_ORDER_UPGRADE);
}

static json_t *describe_tlvs(const struct kb_image *image)
{
    json_t *list = json_array();
    for (struct kb_tlv tlv = {0}; kb_image_next(image, &tlv) == KB_OK;)
        json_array_append_new(list, json_pack("{si ss sb si ss}", "type", tlv.type, "name",
                                              tlv_name(tlv.type), "protected",
                                              kb_tlv_is_protected(image, &tlv), "size", tlv.size,
                                              "value", hex_of(view_value(image, &tlv))));
    return list;
}

static json_t *describe_trailer(struct bytes after_image)
{
    uint32_t unit;
    bool confirmed;
    return trailer_find(after_image, &unit, &confirmed)
               ? json_pack("{si sb}", "max_align", (int)unit, "confirmed", confirmed)
               : json_null();
}

json_t *describe_image(const struct firmware *file, struct kb_image *image)
{
    const struct kb_header *header = &image->header;
    json_t *signatures = describe_signatures(image);
    const struct {
        const char *name;
        json_t *value;
    } members[] = {
        {"schema", json_integer(DESCRIPTION_VERSION)},
        {"file_format", json_string(file->format)},
        {"file_address", file->has_address ? json_integer(file->address) : json_null()},
        {"version", json_string(version_text(&header->version))},
        {"header_size", json_integer(header->header_size)},
        {"payload_size", json_integer(header->payload_size)},
        {"image_size", json_integer(image->size)},
        {"flags", describe_flags(header->flags)},
        {"encryption", describe_encryption(image)},
        {"load_address", json_integer(header->load_address)},
        {"security_counter", describe_counter(image)},
        {"vendor_uuid", describe_uuid(image, KB_TLV_VENDOR_UUID)},
        {"class_uuid", describe_uuid(image, KB_TLV_CLASS_UUID)},
        {"dependencies", describe_dependencies(image)},
        {"digests", describe_digests(image)},
        {"parts", list_describe(image)},
        {"signatures", signatures},
        {"key_ids", describe_key_ids(signatures)},
        {"key_order", describe_order(image)},
        {"tlvs", describe_tlvs(image)},
        {"trailer", describe_trailer(bytes_from(file->content, image->size))},
    };
    json_t *description = json_object();
    for (size_t i = 0; i < KB_COUNT(members); i++)
        if (json_object_set_new(description, members[i].name, members[i].value))
            fail("out of memory");
    return description;
}
