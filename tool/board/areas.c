#include "board/areas.h"

#include "board/settings.h"
#include "storage/area.h"

static bool areas_meet(const struct kb_area *a, const struct kb_area *b)
{
    return b->size && a->flash == b->flash && a->address < b->address + b->size &&
           b->address < a->address + a->size;
}

static bool meets_an_image(const struct board *board, const struct kb_area *area)
{
    for (const struct kb_slots *slots = board->slots; slots < board->slots + board->image_count;
         slots++)
        if (areas_meet(area, &slots->slot[KB_PRIMARY]) ||
            areas_meet(area, &slots->slot[KB_SECONDARY]) || areas_meet(area, &slots->otp))
            return true;
    return false;
}

bool area_has_boundary(const struct kb_area *area, uint32_t offset)
{
    struct kb_span sector;
    kb_area_sector(area, offset, &sector);
    return sector.start == offset;
}

void state_keep_apart(const struct board *board)
{
    if (meets_an_image(board, &board->config.layout.state))
        fail("%s: state: this overlaps an area of an image; move one of the two",
             settings_place(board, "update", "state"));
}
