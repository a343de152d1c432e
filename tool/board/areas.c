#include "board/areas.h"

#include "board/plan.h"
#include "board/settings.h"

bool areas_meet(const struct kb_area *a, const struct kb_area *b)
{
    return a->size && b->size && a->flash == b->flash && a->address < b->address + b->size &&
           b->address < a->address + a->size;
}

static bool meets_an_image(const struct board *board, const struct kb_area *area)
{
    for (const struct kb_slots *slots = board->slots; slots < board->slots + board->image_count;
         slots++)
        if (areas_meet(area, &slots->slot[KB_PRIMARY]) ||
            areas_meet(area, &slots->slot[KB_SECONDARY]) || areas_meet(area, &slots->otp))
            return true;
    return areas_meet(area, &board->config.layout.scratch);
}

bool area_has_boundary(const struct kb_area *area, uint32_t offset)
{
    return offset == 0 ? sector_at(area, 0).start == 0 : sector_at(area, offset - 1).end == offset;
}

void state_keep_apart(const struct board *board)
{
    if (meets_an_image(board, &board->config.layout.state))
        fail("%s: state: this overlaps an area of an image; move one of the two",
             settings_place(board, "update", "state"));
}
