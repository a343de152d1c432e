/* The whole image is copied to its load address, and it is the copy that is verified. */
#include "base/try.h"
#include "storage/area.h"
#include "update/direct.h"

/* The address is used before it is authentic, so it must keep the image inside its own window. */
static kb_status fits(const struct kb_boot *boot, unsigned index, const struct kb_area *window)
{
    const struct kb_image *image = kb_image_of(boot, index);

    if (!(image->header.flags & KB_FLAG_RAM_LOAD) || image->size > window->size ||
        image->header.load_address - window->address > window->size - image->size)
        return KB_LOAD_ADDRESS;
    return KB_OK;
}

static kb_status load(struct kb_boot *boot, unsigned index, struct kb_area *area)
{
    const struct kb_area *window = &kb_slots_of(boot, index)->window;
    const struct kb_area *slot = kb_running_slot(boot, index);
    struct kb_image *image = kb_image_of(boot, index);

    KB_TRY(kb_image_open(image, slot));
    KB_TRY(fits(boot, index, window));
    *area = (struct kb_area){window->flash, image->header.load_address, image->size};
    return kb_copy_image(boot, index, area, slot, (struct kb_span){0, image->size});
}

/* The slot may have given another header to the copy than the one that placed it. */
static kb_status fits_where_it_is(const struct kb_boot *boot, unsigned index,
                                  const struct kb_area *window)
{
    const struct kb_image *image = kb_image_of(boot, index);

    if (image->area.flash == window->flash && image->area.address != image->header.load_address)
        return KB_LOAD_ADDRESS;
    return fits(boot, index, window);
}

const struct kb_strategy kb_ram_load = {
    .resume = kb_direct_resume,
    .change = kb_direct_change,
    .place = load,
    .fits = fits_where_it_is,
};
