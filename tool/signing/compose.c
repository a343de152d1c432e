#include "signing/compose.h"

#include <string.h>

#include "base/bytes.h"
#include "base/try.h"
#include "encryption/encrypt.h"
#include "images/compression.h"
#include "images/parts_list.h"
#include "images/text.h"
#include "images/tlvs.h"
#include "images/view.h"
#include "signing/manifest.h"
#include "signing/protected.h"

static bool has_magic_at(struct bytes content, size_t offset)
{
    return content.size >= offset + sizeof(struct kb_header) &&
           kb_load_le32(content.data + offset) == KB_IMAGE_MAGIC;
}

static struct bytes find_payload(const struct firmware *firmware, const struct slot *slot)
{
    struct bytes content = firmware->content;
    if (!content.size)
        fail("%s: the file is empty; build the firmware first", firmware->path);
    if (has_magic_at(content, 0))
        fail("%s: this is already an image, with a header; sign the firmware that it was made from",
             firmware->path);

    struct bytes zeros = {allocate(slot->header_size), slot->header_size};
    bool has_room = bytes_start_with(content, zeros);
    if (slot->add_header) {
        if (has_room && !slot->holds_data && content.size > zeros.size + sizeof(uint32_t) &&
            kb_load_le32(content.data + zeros.size))
            fail(
                "%s: it starts with just the %s zero bytes of a header, so with more room it could "
                "not run; leave out --pad-header, or give --data if it is no code",
                firmware->path, grouped(zeros.size));
        return content;
    }
    if (!has_room)
        fail("%s: there is no room for the header, as the first %s bytes are not all zero; give "
             "--pad-header, or the --header-size that the firmware was linked for",
             firmware->path, grouped(zeros.size));
    if (content.size == zeros.size)
        fail("%s: nothing follows the room for the header; build the firmware first",
             firmware->path);
    return bytes_from(content, zeros.size);
}

struct contents contents_of(const struct firmware *firmware, const struct slot *slot)
{
    return (struct contents){.payload = find_payload(firmware, slot)};
}

static struct kb_header header_from_options(const struct arguments *arguments)
{
    uint32_t in_ram = option_number(arguments, "load-addr", 0, UINT32_MAX, 0);
    uint32_t in_flash = option_number(arguments, "rom-fixed", 0, UINT32_MAX, 0);
    if (in_ram && in_flash)
        option_exclude(arguments, "load-addr", "rom-fixed");
    return (struct kb_header){
        .magic = KB_IMAGE_MAGIC,
        .load_address = in_ram | in_flash,
        .flags = (in_ram ? KB_FLAG_RAM_LOAD : 0U) | (in_flash ? KB_FLAG_ROM_FIXED : 0U) |
                 (option_is_set(arguments, "non-bootable") ? KB_FLAG_NOT_BOOTABLE : 0U),
        .version = version_parse("--version", option_text(arguments, "version")),
    };
}

struct buffer compose_signed_part(const struct arguments *arguments,
                                  const struct contents *contents, const struct slot *slot,
                                  const struct signers *signers)
{
    struct kb_header header = header_from_options(arguments);
    header.header_size = (uint16_t)slot->header_size;
    header.flags |= contents->flags | slot->flags;
    struct bytes payload = encryption_pad(slot->encryption, &header, contents->payload);
    struct buffer digests = {0};
    buffer_append(&digests, list_reserve(arguments, slot->header_size + payload.size));
    buffer_append(&digests, encryption_tlvs(slot->encryption, payload));
    buffer_append(&digests, slot->tlvs);
    struct bytes tlvs =
        protected_area(arguments, &header.version, signers, buffer_bytes(&digests), contents->tlvs);
    header.payload_size = (uint32_t)payload.size;
    header.protected_size = (uint16_t)tlvs.size;

    struct buffer image = {0};
    memcpy(buffer_fill(&image, slot->header_padding, slot->header_size), &header, sizeof header);
    buffer_append(&image, payload);
    buffer_append(&image, tlvs);
    list_fill(&image);
    manifest_describe(&image, signers);
    return image;
}

/* One TLV for each hash in use. */
static void add_digests(struct buffer *records, const struct signers *signers,
                        struct bytes signed_part)
{
    if (signers->count == signers->in_manifest)
        tlv_append(records, signers->hash->tlv_type, hash_bytes(signers->hash, signed_part));

    for (size_t i = signers->in_manifest; i < signers->count; i++) {
        const struct signature_mode *mode = signers->list[i].mode;
        size_t first = signers->in_manifest;
        while (signers->list[first].mode->hash != mode->hash)
            first++;
        if (first == i)
            tlv_append(records, mode->hash->tlv_type, hash_bytes(mode->hash, signed_part));
    }
}

static struct bytes add_signature(struct buffer *records, const struct arguments *arguments,
                                  const struct signer *signer, struct bytes signed_part)
{
    const struct scheme *scheme = signer->key.scheme;
    struct bytes encoded_key = scheme->encode(&signer->key);
    if (option_equals(arguments, "public-key-format", "full"))
        tlv_append(records, KB_TLV_PUBLIC_KEY, encoded_key);
    else
        tlv_append(records, KB_TLV_KEY_HASH, hash_bytes(signer->mode->hash, encoded_key));

    struct buffer signature = {0};
    buffer_append(&signature, signer->sign(signer, signed_part));
    if (option_is_set(arguments, "pad-sig") && signature.size < scheme->padded_signature_size)
        buffer_fill(&signature, 0, scheme->padded_signature_size - signature.size);
    tlv_append(records, scheme->signature_type, buffer_bytes(&signature));
    return buffer_bytes(&signature);
}

static kb_status check_expansion(const struct kb_image *compressed)
{
    struct kb_image image;
    struct bytes expanded;

    KB_TRY(expand_image(compressed, &expanded));
    KB_TRY(view_open(&image, expanded));
    return view_check_digests(&image);
}

static void check_as_device(const struct signers *signers, struct bytes content)
{
    struct kb_image image;
    kb_status status = view_open(&image, content);
    if (status == KB_OK)
        status = view_check_digests(&image);
    if (status == KB_OK && image.header.flags & KB_FLAGS_COMPRESSED)
        status = check_expansion(&image);
    if (status != KB_OK)
        fail("a device would refuse the new image, so nothing was written: %s",
             kb_status_text(status));

    for (size_t i = 0; i < signers->count; i++) {
        const struct signer *signer = &signers->list[i];
        status = view_authenticate(&image, &signer->key, signer->mode);
        if (status != KB_OK)
            fail("%s: %s, so nothing was written; it must be %s by %s, for the same firmware and "
                 "options",
                 signer->source, kb_status_text(status), signer->mode->title, signer->key.name);
    }
}

const struct bytes *compose_signatures(const struct arguments *arguments,
                                       const struct signers *signers, struct buffer *image)
{
    struct bytes *signatures = allocate(signers->count * sizeof *signatures);
    manifest_sign(image, signers, signatures);

    struct buffer records = {0};
    add_digests(&records, signers, buffer_bytes(image));
    if (option_is_set(arguments, "pure"))
        tlv_append(&records, KB_TLV_PURE, (struct bytes){(const uint8_t[]){1}, 1});

    for (size_t i = signers->in_manifest; i < signers->count; i++)
        signatures[i] = add_signature(&records, arguments, &signers->list[i], buffer_bytes(image));
    buffer_append(image, tlv_area(KB_UNPROTECTED_MAGIC, &records));
    check_as_device(signers, buffer_bytes(image));
    return signatures;
}
