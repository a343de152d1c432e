/* Questions about the areas of a board, for the features that carve up its state area. */
#ifndef TOOL_BOARD_AREAS_H
#define TOOL_BOARD_AREAS_H

#include "board/board.h"

bool areas_meet(const struct kb_area *a, const struct kb_area *b);

/* Whether a sector starts at `offset`. */
bool area_has_boundary(const struct kb_area *area, uint32_t offset);

/* Fails if the state area overlaps an area of an image. The planner sees only what is left of it
 * after a carving. */
void state_keep_apart(const struct board *board);

#endif
