#include "signing/manifest.h"

#include <string.h>

#include "crypto/ecdsa/ecdsa.h"
#include "images/tlvs.h"
#include "keelboot/manifest.h"

static size_t value_size(const struct signer *signer, uint16_t type)
{
    return type == KB_TLV_SIGNER ? 1 + 2 * (size_t)signer->mode->hash->device->size
                                 : signer->key.scheme->signature_size;
}

/* Of all TLVs of one of the two types. */
static size_t total_size(const struct signers *signers, uint16_t type)
{
    size_t total = 0;
    for (size_t i = 0; i < signers->in_manifest; i++)
        total += KB_TLV_PREFIX + value_size(&signers->list[i], type);
    return total;
}

void manifest_reserve(struct buffer *records, const struct signers *signers)
{
    for (uint16_t type = KB_TLV_SIGNER; type <= (uint16_t)KB_TLV_SIGNATURE; type++) {
        for (size_t i = 0; i < signers->in_manifest; i++) {
            size_t size = value_size(&signers->list[i], type);
            tlv_append(records, type, (struct bytes){allocate(size), size});
        }
    }
}

static size_t payload_end(const uint8_t *image)
{
    struct kb_header header;
    memcpy(&header, image, sizeof header);
    return (size_t)header.header_size + header.payload_size;
}

static uint8_t *put(uint8_t *at, struct bytes bytes)
{
    memcpy(at, bytes.data, bytes.size);
    return at + bytes.size;
}

void manifest_describe(struct buffer *image, const struct signers *signers)
{
    struct bytes payload = {image->data, payload_end(image->data)};
    uint8_t *at = image->data + image->size - total_size(signers, KB_TLV_SIGNATURE) -
                  total_size(signers, KB_TLV_SIGNER);

    for (const struct signer *signer = signers->list; signer < signers->list + signers->in_manifest;
         signer++) {
        const struct scheme *scheme = signer->key.scheme;
        at = put(at + KB_TLV_PREFIX, (struct bytes){&scheme->signature_type, 1});
        at = put(at, hash_bytes(signer->mode->hash, scheme->encode(&signer->key)));
        at = put(at, hash_bytes(signer->mode->hash, payload));
    }
}

struct bytes manifest_message(struct bytes image, const struct signers *signers)
{
    struct buffer message = {0};

    image.size -= total_size(signers, KB_TLV_SIGNATURE);
    buffer_append(&message, bytes_of_text(KB_MANIFEST_DOMAIN));
    buffer_append(&message, (struct bytes){image.data, sizeof(struct kb_header)});
    buffer_append(&message, bytes_from(image, payload_end(image.data)));
    return buffer_bytes(&message);
}

/* DER varies in length, so ECDSA stands here as r and s. */
static struct bytes in_fixed_width(const struct signer *signer, struct bytes signature)
{
    const struct scheme *scheme = signer->key.scheme;
    uint8_t *raw = allocate(scheme->signature_size);

    if (scheme->signature_type == KB_TLV_ECDSA &&
        kb_ecdsa_from_der(raw, scheme->signature_size / 2, signature.data, signature.size))
        return (struct bytes){raw, scheme->signature_size};
    if (signature.size != scheme->signature_size)
        fail("%s: the signature is %s bytes, so nothing was written; one by %s has %s",
             signer->source, grouped(signature.size), scheme->title,
             grouped(scheme->signature_size));
    return signature;
}

void manifest_sign(struct buffer *image, const struct signers *signers, struct bytes *signatures)
{
    struct bytes message = manifest_message(buffer_bytes(image), signers);
    uint8_t *at = image->data + image->size - total_size(signers, KB_TLV_SIGNATURE);

    for (size_t i = 0; i < signers->in_manifest; i++) {
        const struct signer *signer = &signers->list[i];
        signatures[i] = signer->sign(signer, message);
        at = put(at + KB_TLV_PREFIX, in_fixed_width(signer, signatures[i]));
    }
}
