/* A device secret from a file. */
#ifndef TOOL_KEYS_DEVICE_SECRET_H
#define TOOL_KEYS_DEVICE_SECRET_H

#include "io/buffer.h"

/* KB_SECRET_SIZE bytes, from a file that has them raw, as hex digits, or as `factory --secret`
 * writes them. Empty for NULL. */
struct bytes device_secret_load(const char *path);

#endif
