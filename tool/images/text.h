/* Versions and UUIDs, from and to the text that people write. */
#ifndef TOOL_IMAGES_TEXT_H
#define TOOL_IMAGES_TEXT_H

#include "io/buffer.h"
#include "keelboot/image.h"

enum { UUID_SIZE = 16 };

/* "major.minor.revision+build", where parts that are left out are 0. `what` leads a message. */
struct kb_version version_parse(const char *what, const char *text);
const char *version_text(const struct kb_version *version);

/* A literal UUID as it is, else UUIDv5 of the name. `vendor` is the namespace; for a vendor's own
 * name it is empty, which means that of DNS. */
struct bytes uuid_from_text(const char *text, struct bytes vendor);
bool uuid_is_literal(const char *text);
const char *uuid_text(struct bytes uuid);

#endif
