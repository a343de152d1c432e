/* An image as it reads once its payload has passed through the cipher. In counter mode that is the
 * same step in both directions. */
#ifndef KB_DECRYPT_VIEW_H
#define KB_DECRYPT_VIEW_H

#include "keelboot/decrypt.h"
#include "update/strategy.h"

/* How one image is encrypted. Whoever fills it in wipes it. */
struct kb_veil {
    struct kb_content_key key;
    struct kb_span payload;
};

static inline const struct kb_decryption *kb_decryption_of(const struct kb_boot *boot)
{
    return kb_config_of(boot)->decryption;
}

static inline struct kb_span kb_payload_of(const struct kb_header *header)
{
    return (struct kb_span){header->header_size, header->header_size + header->payload_size};
}

/* From the key record of an opened image. */
KB_MUST_USE kb_status kb_veil_from_record(const struct kb_boot *boot, const struct kb_image *image,
                                          struct kb_veil *veil);

/* kb_area_read() and kb_area_copy(), through the cipher. */
KB_MUST_USE kb_status kb_read_through(const struct kb_boot *boot, const struct kb_veil *veil,
                                      const struct kb_area *from, struct kb_span span,
                                      uint8_t *bytes);
KB_MUST_USE kb_status kb_copy_through(const struct kb_boot *boot, const struct kb_veil *veil,
                                      const struct kb_area *to, const struct kb_area *from,
                                      struct kb_span span);

/* Tells how the opened image `index` is encrypted. */
typedef kb_status kb_veil_finder(struct kb_boot *boot, unsigned index, struct kb_veil *veil);

/* kb_verify() of the plaintext, which passes through the trust's buffer and is stored nowhere. */
KB_MUST_USE kb_status kb_verify_through(struct kb_boot *boot, unsigned index,
                                        const struct kb_area *area, const struct kb_area *home,
                                        enum kb_purpose purpose, kb_veil_finder *find);

#endif
