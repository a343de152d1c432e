/* Several images are verified by the same code, one after another. A skip there can leave the last
 * one's slot, or a pointer into its view, in the place of the next one's. So each view is summed
 * when it is made, and all are looked at again once the last is. */
#ifndef KB_VERIFY_VIEWS_H
#define KB_VERIFY_VIEWS_H

#include "storage/checksum.h"
#include "verify/context.h"

/* Of what the floors and the hand-over go by. */
static KB_APART __attribute__((unused)) uint32_t kb_sum_of_view(const struct kb_image *image)
{
    const uint32_t words[] = {image->counter, kb_version_rank(&image->header.version),
                              kb_entry_of(image)};
    return kb_checksum(0, words, 0, sizeof words / sizeof *words);
}

/* Whether each view of `set` still has its sum, and no two of them show one place. */
static inline bool kb_views_are_apart(struct kb_boot *boot, unsigned set, const uint32_t *sums)
{
    KB_EACH (boot, index, set) {
        const struct kb_image *image = kb_image_of(boot, index);

        if (kb_sum_of_view(image) != sums[index])
            return false;
        KB_EACH (boot, each, set) {
            const struct kb_area *other = &kb_image_of(boot, each)->area;
            if (each != index && other->flash == image->area.flash &&
                other->address == image->area.address)
                return false;
        }
    }
    return true;
}

#endif
