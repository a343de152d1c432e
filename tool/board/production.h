/* What sets a product's bootloader apart from a developer's. */
#ifndef TOOL_BOARD_PRODUCTION_H
#define TOOL_BOARD_PRODUCTION_H

#include "board/trust.h"

/* Fails if any key is not fit for a product. Covers the decryption key, if it has been loaded. */
void production_check(const struct board *board, const struct board_trust *trust);

/* A digest of the keys, their terms and the layout. Only a production bootloader holds it, so that
 * `factory` can tell from a binary what it was built for. */
struct bytes production_stamp(const struct board *board, const struct board_trust *trust);

/* Appends the stamp to config.c, and to link.ld the line that keeps it. */
void production_print(const char **config, const char **script, struct bytes stamp);

#endif
