#include "update/requests.h"

#include "storage/trailer.h"

void kb_read_requests(struct kb_boot *boot, struct kb_requests *requests)
{
    const struct kb_config *config = kb_config_of(boot);
    const struct kb_layout *layout = &config->layout;
    bool unasked = kb_traits_of(boot)->unasked;

    *requests = (struct kb_requests){0};
    KB_EACH (boot, index, kb_all_images(boot)) {
        const struct kb_area *slot = kb_spare_slot(boot, index);
        enum kb_reading magic = kb_trailer_read(layout, slot, KB_MAGIC);

        kb_state_of(boot, index)->report.fault = magic == KB_SILENT ? KB_FLASH_DEAD : KB_OK;
        if (magic != KB_SET && !unasked)
            continue;
        if (unasked || kb_trailer_read(layout, slot, KB_IMAGE_OK) == KB_SET)
            requests->permanent |= 1U << index;
        if (config->strategy->is_spent ? !config->strategy->is_spent(boot, index)
                                       : kb_trailer_read(layout, slot, KB_COPY_DONE) == KB_BLANK)
            requests->requested |= 1U << index;
    }
}

static void erase_spare(struct kb_boot *boot, unsigned index, uint32_t start, uint32_t end)
{
    const struct kb_area *spare = kb_spare_slot(boot, index);
    kb_status status;

    /* Among several, an image that a glitch had erased here would be missed only after the jump. */
    if (kb_all_images(boot) == 1 || spare == kb_spare_slot(boot, kb_index_afresh(boot, index)))
        KB_RETRY(status, kb_area_erase(spare, start, end));
}

/* What is refused goes whole, as applications for MCUboot expect. Of an image that has only been
 * displaced, header and trailer are enough. */
static void discard(struct kb_boot *boot, unsigned index)
{
    uint32_t size = kb_spare_slot(boot, index)->size;
    uint32_t start = 0;

    if (kb_traits_of(boot)->either_slot && kb_state_of(boot, index)->report.outcome != KB_REFUSED) {
        erase_spare(boot, index, 0, 1);
        start = size - kb_trailer_depth(&kb_config_of(boot)->layout, KB_SWAP_INFO);
    }
    erase_spare(boot, index, start, size);
}

/* Headers go before trailers, and every header of a set before any request. So wherever the power
 * fails, what is left is refused again, even without a state area. */
void kb_discard(struct kb_boot *boot)
{
    struct kb_state_head *head = &boot->state.now.head;
    unsigned set = head->discarding;

    if (!set || kb_state_commit(&boot->state) != KB_OK)
        return;
    KB_EACH (boot, index, kb_config_of(boot)->layout.image_count > 1 ? set : 0)
        erase_spare(boot, index, 0, kb_slots_of(boot, index)->places[KB_AT_SECOND_SECTOR] + 1);
    KB_EACH (boot, index, set)
        discard(boot, index);
    head->discarding = 0;
}
