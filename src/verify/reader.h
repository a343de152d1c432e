/* The one way in which verification reads an image: in place where the flash is mapped, and
 * through the trust's buffer where it is not. */
#ifndef KB_VERIFY_READER_H
#define KB_VERIFY_READER_H

#include "keelboot/trust.h"
#include "storage/area.h"

/* Points `bytes` at a range inside the opened image, until the next call. */
KB_MUST_USE kb_status kb_view(const struct kb_image *image, const struct kb_trust *trust,
                              struct kb_span span, const uint8_t **bytes);

/* Feeds a range of the image to a started hash. */
KB_MUST_USE kb_status kb_absorb(const struct kb_image *image, const struct kb_trust *trust,
                                struct kb_span span, const struct kb_hash *hash, void *state);

/* Hashes a range of the image from start to finish. */
KB_MUST_USE kb_status kb_digest(const struct kb_image *image, const struct kb_trust *trust,
                                struct kb_span span, const struct kb_hash *hash, uint8_t *digest);

static inline struct kb_span kb_tlv_span(const struct kb_tlv *tlv)
{
    return (struct kb_span){tlv->offset, tlv->offset + tlv->size};
}

#endif
