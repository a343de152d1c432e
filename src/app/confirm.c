#include "app/view.h"
#include "base/try.h"
#include "storage/shared.h"
#include "storage/state.h"
#include "storage/trailer.h"

kb_status kb_app_slot(const struct kb_layout *layout, unsigned index, bool running,
                      const struct kb_area **slot)
{
    struct kb_note note = {.slot = KB_PRIMARY};

    if (index >= layout->image_count)
        return KB_NO_SUCH_IMAGE;
    if ((layout->mode == KB_MODE_DIRECT || layout->mode == KB_MODE_RAM_LOAD) &&
        !kb_shared_get(layout, KB_SHARED_NOTE + index, &note, sizeof note))
        return KB_NO_BOOT_DATA;
    *slot = &layout->images[index].slot[(note.slot == KB_SECONDARY) == running];
    return KB_OK;
}

/* Gives a bit for each image that still waits for its confirmation. */
static kb_status find_unconfirmed(const struct kb_layout *layout, unsigned *unconfirmed)
{
    unsigned on_trial = 0;
    struct kb_note note;

    if (layout->state.size) {
        struct kb_state state;
        kb_state_load(&state, layout);
        if (state.now.phase > KB_TRIAL)
            return KB_UNFINISHED;
        on_trial = kb_images_on_trial(&state.now);
    } else if (kb_shared_get(layout, KB_SHARED_NOTE, &note, sizeof note)) {
        on_trial = note.on_trial; /* without a state area, only a lone image has trials */
    }
    *unconfirmed = 0;
    for (unsigned index = 0; index < layout->image_count; index++) {
        const struct kb_area *slot;
        KB_TRY(kb_app_slot(layout, index, true, &slot));
        if (on_trial >> index & 1 && kb_trailer_read(layout, slot, KB_MAGIC) == KB_SET &&
            kb_trailer_read(layout, slot, KB_IMAGE_OK) != KB_SET)
            *unconfirmed |= 1U << index;
    }
    return KB_OK;
}

kb_status kb_on_trial(const struct kb_layout *layout, bool *on_trial)
{
    unsigned unconfirmed;
    KB_TRY(find_unconfirmed(layout, &unconfirmed));
    *on_trial = unconfirmed != 0;
    return KB_OK;
}

kb_status kb_confirm(const struct kb_layout *layout)
{
    unsigned unconfirmed;

    KB_TRY(find_unconfirmed(layout, &unconfirmed));
    for (unsigned index = 0; index < layout->image_count; index++) {
        const struct kb_area *slot;
        if (!(unconfirmed >> index & 1))
            continue;
        KB_TRY(kb_app_slot(layout, index, true, &slot));
        if (kb_trailer_read(layout, slot, KB_IMAGE_OK) != KB_BLANK)
            return KB_FLASH_DAMAGED;
        KB_TRY(kb_trailer_set(layout, slot, KB_IMAGE_OK));
        if (kb_trailer_read(layout, slot, KB_IMAGE_OK) != KB_SET)
            return KB_FLASH_DAMAGED;
    }
    return KB_OK;
}
