/* Keys as the commands write them. */
#ifndef TOOL_KEYS_SAVE_H
#define TOOL_KEYS_SAVE_H

#include "cli/command.h"
#include "io/buffer.h"

/* Whether --password or --passphrase-file is given. */
bool key_is_to_be_encrypted(const struct arguments *arguments);

/* Writes PKCS#8 as a new PEM file for its owner alone, encrypted if the options say so. */
void key_save_private(const char *path, struct bytes der, const struct arguments *arguments);

/* An array of this name, laid out as imgtool does it. In C, NAME_len follows. */
struct bytes key_as_source(const char *name, bool rust, struct bytes value);

#endif
