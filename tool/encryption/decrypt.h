/* An encrypted image file, opened by the code that the device runs. */
#ifndef TOOL_ENCRYPTION_DECRYPT_H
#define TOOL_ENCRYPTION_DECRYPT_H

#include <jansson.h>

#include "encryption/device_key.h"

/* Opens `image` anew on a decrypted copy of `content`, which it was opened on. Also compares the
 * ciphertext's digest, if one is listed. An image that is not encrypted stays as it is. */
kb_status decrypt_image(struct kb_image *image, struct bytes content,
                        const struct recipient *recipient);

/* For `info`; null if the image is not encrypted. */
json_t *describe_encryption(struct kb_image *image);

#endif
