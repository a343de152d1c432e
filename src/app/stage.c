#include "app/view.h"
#include "base/memory.h"
#include "base/try.h"
#include "storage/area.h"
#include "storage/trailer.h"

/* The idle slot, unless it holds the way back from a trial; and the part that downloads go to. */
static kb_status find_target(const struct kb_layout *layout, unsigned index,
                             const struct kb_area **slot, struct kb_area *area)
{
    bool on_trial;

    KB_TRY(kb_app_slot(layout, index, false, slot));
    KB_TRY(kb_on_trial(layout, &on_trial));
    const struct kb_slots *slots = &layout->images[index];
    *area = kb_area_part(*slot, slots->places[layout->mode == KB_MODE_SWAP_OFFSET], slots->limit);
    return on_trial ? KB_IN_TRIAL : KB_OK;
}

static kb_status begin(struct kb_staging *staging, const struct kb_layout *layout, unsigned index)
{
    const struct kb_area *slot;

    KB_TRY(find_target(layout, index, &slot, &staging->area));
    KB_TRY(kb_trailer_reset(layout, slot, KB_TRAILER_ERASED));
    /* The bootloader looks at the slot's start first, and must not find an old header there. */
    return staging->area.address == slot->address ? KB_OK : kb_area_erase(slot, 0, 1);
}

kb_status kb_stage_begin(struct kb_staging *staging, const struct kb_layout *layout, unsigned index)
{
    staging->size = 0;
    return staging->status = begin(staging, layout, index);
}

/* Programs the last `count` bytes. Sectors are multiples of `pending`, so those lie in one. */
static kb_status flush(struct kb_staging *staging, uint32_t count)
{
    uint32_t at = staging->size - count;
    struct kb_span sector;

    kb_area_sector(&staging->area, at, &sector);
    if (sector.start == at)
        KB_TRY(kb_area_erase(&staging->area, at, at + 1));
    return kb_area_write(&staging->area, at, staging->pending, count);
}

kb_status kb_stage_write(struct kb_staging *staging, const void *bytes, size_t size)
{
    if (staging->status == KB_OK && size > staging->area.size - staging->size)
        staging->status = KB_TOO_LARGE;

    for (uint32_t done = 0; staging->status == KB_OK && done < size;) {
        uint32_t held = staging->size % sizeof staging->pending;
        uint32_t part = kb_min((uint32_t)size - done, (uint32_t)sizeof staging->pending - held);
        memcpy(staging->pending + held, (const uint8_t *)bytes + done, part);
        staging->size += part;
        done += part;
        if (held + part == sizeof staging->pending)
            staging->status = flush(staging, sizeof staging->pending);
    }
    return staging->status;
}

kb_status kb_stage_finish(struct kb_staging *staging)
{
    uint32_t held = staging->size % sizeof staging->pending;
    struct kb_image image;

    KB_TRY(staging->status);
    staging->status = KB_FINISHED;
    if (held)
        KB_TRY(flush(staging, held));
    staging->area.size = staging->size;
    return kb_image_open(&image, &staging->area);
}

kb_status kb_request(const struct kb_layout *layout, unsigned index, enum kb_request request)
{
    const struct kb_area *slot;
    struct kb_area area;
    struct kb_image image;

    KB_TRY(find_target(layout, index, &slot, &area));
    KB_TRY(kb_image_open(&image, &area));
    /* Erased anew, since an earlier request may be torn and yet look blank. */
    return kb_trailer_reset(layout, slot,
                            request == KB_REQUEST_PERMANENT ? KB_TRAILER_REQUEST_PERMANENT
                                                            : KB_TRAILER_REQUEST);
}
