/* The end of a slot, as an application writes it: ... image_ok, magic. `unit` is --max-align. */
#ifndef TOOL_IMAGES_TRAILER_H
#define TOOL_IMAGES_TRAILER_H

#include "io/buffer.h"

enum { TRAILER_SMALLEST_UNIT = 8, TRAILER_FLAG_SET = 1 };

struct bytes trailer_magic(uint32_t unit);

/* How far before the end of the slot the unit of image_ok begins. */
uint32_t trailer_flag_distance(uint32_t unit);

/* The room that imgtool leaves for MCUboot's own trailer. `progress` is that of the swap log, which
 * is 0 if images are overwritten. */
uint64_t trailer_reserve(uint32_t unit, uint64_t progress);

/* If these bytes end in a trailer, gives its unit and whether it confirms the image. */
bool trailer_find(struct bytes bytes, uint32_t *unit, bool *confirmed);

#endif
