#include "decrypt/view.h"

#include "base/memory.h"
#include "base/try.h"

/* The most that is ciphered between two feeds of the watchdog. */
enum { STRIDE = 512 };

/* A flash that can only be read, with the addresses of its source. */
struct view {
    struct kb_flash flash;
    struct kb_area area; /* what to read: the view, or the source itself if there is no key */
    struct kb_area source;
    struct kb_span payload;
    kb_status refusal; /* if there is one, the answer to every read beyond the header */
    const struct kb_cipher *cipher;
    struct kb_cipher_state state;
};

static kb_status read_view(const struct kb_flash *flash, uint32_t address, void *bytes,
                           uint32_t size)
{
    const struct view *view = (const struct view *)flash;
    uint32_t offset = address - view->source.address;
    uint32_t start = offset > view->payload.start ? offset : view->payload.start;
    uint32_t end = kb_min(offset + size, view->payload.end);

    if (offset >= sizeof(struct kb_header))
        KB_TRY(view->refusal);
    KB_TRY(kb_area_read(&view->source, offset, bytes, size));
    for (uint32_t at = start; at < end; at += STRIDE) {
        if (flash->keep_alive)
            flash->keep_alive();
        view->cipher->apply(&view->state, at - view->payload.start,
                            (uint8_t *)bytes + (at - offset), kb_min(end - at, STRIDE));
    }
    return KB_OK;
}

static void open_view(struct view *view, const struct kb_boot *boot, const struct kb_veil *veil,
                      const struct kb_area *source, kb_status refusal)
{
    static const struct kb_flash_driver driver = {.read = read_view};

    *view = (struct view){
        .flash = {.driver = &driver, .keep_alive = source->flash->keep_alive},
        .area = {&view->flash, source->address, source->size},
        .source = *source,
        .refusal = refusal,
        .cipher = kb_decryption_of(boot)->cipher,
    };
    if (refusal != KB_OK)
        return;
    if (!veil->key.size) {
        view->area = *source;
        return;
    }
    view->payload = veil->payload;
    view->cipher->start(&view->state, &veil->key);
}

kb_status kb_veil_from_record(const struct kb_boot *boot, const struct kb_image *image,
                              struct kb_veil *veil)
{
    const struct kb_config *config = kb_config_of(boot);
    struct kb_vouchers vouchers = {&config->trust,
                                   config->keyring ? boot->state.now.key_standing : 0};

    veil->payload = kb_payload_of(&image->header);
    return kb_open_content_key(config->decryption, image, vouchers, &veil->key);
}

/* Not inlined, here and below, so that a view is on the stack only while it is read. */
__attribute__((noinline)) kb_status kb_read_through(const struct kb_boot *boot,
                                                    const struct kb_veil *veil,
                                                    const struct kb_area *from, struct kb_span span,
                                                    uint8_t *bytes)
{
    struct view view;

    open_view(&view, boot, veil, from, KB_OK);
    kb_status status = kb_area_read(&view.area, span.start, bytes, span.end - span.start);
    kb_wipe(&view, sizeof view);
    return status;
}

__attribute__((noinline)) kb_status kb_copy_through(const struct kb_boot *boot,
                                                    const struct kb_veil *veil,
                                                    const struct kb_area *to,
                                                    const struct kb_area *from, struct kb_span span)
{
    struct view view;

    open_view(&view, boot, veil, from, KB_OK);
    kb_status status = kb_area_copy(to, &view.area, span);
    kb_wipe(&view, sizeof view);
    return status;
}

/* A key that cannot be had is reported by the view, so that kb_verify() sees every refusal. */
kb_status kb_verify_through(struct kb_boot *boot, unsigned index, const struct kb_area *area,
                            const struct kb_area *home, enum kb_purpose purpose,
                            kb_veil_finder *find)
{
    struct kb_image *image = kb_image_of(boot, index);
    struct view view;
    struct kb_veil veil;

    kb_status status = kb_image_open(image, area);
    if (status == KB_OK)
        status = find(boot, index, &veil);
    open_view(&view, boot, &veil, area, status);
    kb_wipe(&veil, sizeof veil);

    status = kb_verify(boot, index, &view.area, home, purpose);
    image->area = *area; /* the view ends with this call; TLVs read the same without it */
    kb_wipe(&view, sizeof view);
    return status;
}
