/* The optional rules of keelboot/config.h. */
#include "base/try.h"
#include "verify/context.h"

enum { UUID_SIZE = 16 };

static bool has_uuid(const struct kb_image *image, uint16_t type, const uint8_t *wanted)
{
    uint8_t uuid[UUID_SIZE];
    return !wanted || (kb_image_value(image, type, uuid, sizeof uuid) == KB_OK &&
                       kb_same(uuid, wanted, sizeof uuid) == KB_ACCEPT);
}

kb_status kb_rule_product(const struct kb_boot *boot, unsigned index, const struct kb_area *home)
{
    const struct kb_product *product = &kb_config_of(boot)->products[index];
    (void)home;

    if (!has_uuid(kb_image_of(boot, index), KB_TLV_VENDOR_UUID, product->vendor_uuid))
        return KB_VENDOR;
    if (!has_uuid(kb_image_of(boot, index), KB_TLV_CLASS_UUID, product->class_uuid))
        return KB_CLASS;
    return KB_OK;
}

/* MCUboot's pipelines give the slot's offset in its flash; the CPU's address is taken too. */
kb_status kb_rule_address(const struct kb_boot *boot, unsigned index, const struct kb_area *home)
{
    const struct kb_header *header = &kb_image_of(boot, index)->header;

    if (header->flags & KB_FLAG_ROM_FIXED && header->load_address != home->address &&
        header->load_address != home->address - home->flash->base)
        return KB_ADDRESS;
    return KB_OK;
}

kb_status kb_rule_vectors(const struct kb_boot *boot, unsigned index, const struct kb_area *home)
{
    const struct kb_image *image = kb_image_of(boot, index);
    const struct kb_header *header = &image->header;
    bool loaded = kb_config_of(boot)->layout.mode == KB_MODE_RAM_LOAD;
    uint32_t payload = (loaded ? header->load_address : home->address) + header->header_size;
    uint32_t vectors[2]; /* the stack pointer and the reset handler */

    if (index != 0) /* the others are not started */
        return KB_OK;
    if (header->payload_size < sizeof vectors)
        return KB_ADDRESS;
    KB_TRY(kb_image_read(image, header->header_size, vectors, sizeof vectors));
    return vectors[1] & 1 && vectors[1] - payload < header->payload_size ? KB_OK : KB_ADDRESS;
}

kb_status kb_rule_version(const struct kb_boot *boot, unsigned index, const struct kb_area *home)
{
    uint32_t version = kb_version_rank(&kb_image_of(boot, index)->header.version);
    uint32_t newest = boot->state.now.records[index].newest_version;
    (void)home;

    return version < newest ? KB_OLD_VERSION : KB_OK;
}
