/* Keys whose private halves are published, and which therefore protect nothing. */
#ifndef TOOL_KEYS_EXAMPLES_H
#define TOOL_KEYS_EXAMPLES_H

#include "io/buffer.h"

/* Where it is published, or NULL. `key` is a signing key as images encode it, or a decryption key
 * as a device holds it. */
const char *example_source(struct bytes key);

#endif
