/* An image's list of part digests: made for `sign`, and looked at for `verify` and `info`. */
#ifndef TOOL_IMAGES_PARTS_LIST_H
#define TOOL_IMAGES_PARTS_LIST_H

#include <jansson.h>

#include "cli/command.h"
#include "io/buffer.h"
#include "keelboot/parts.h"

/* Both in the order of enum kb_part_hash_id, from 0. The names end with NULL. */
extern const char *const part_hash_names[];
extern const struct kb_part_hash part_hashes[];

/* The TLV that --parts, --cell and --part-hash ask for, with blank digests; or nothing. `length` is
 * that of header and payload. */
struct bytes list_reserve(const struct arguments *arguments, size_t length);

/* Fills in the digests, if the protected area begins with that TLV. */
void list_fill(struct buffer *image);

/* As kb_authenticate(), by parts and on the host's cores, the vectors included. */
kb_status list_authenticate(struct kb_image *image, const struct kb_trust *trust);

/* Null if the image lists no parts. */
json_t *list_describe(const struct kb_image *image);

/* That description as one line. */
const char *list_text(const json_t *description);

#endif
