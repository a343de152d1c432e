/* Keys that can be retired or expire: as a structure for the host, and as C for the device. */
#ifndef TOOL_BOARD_KEYRING_H
#define TOOL_BOARD_KEYRING_H

#include "board/trust.h"

/* Checks the keys' settings against the rest of the file. If any key's standing can change, sets
 * config.keyring, still without keys. */
void keyring_choose(struct board *board);

/* Gives config.keyring its keys and quorums, and makes `trust` go by it. */
void keyring_complete(const struct board *board, struct board_trust *trust);

/* Prints the definition, with `in_force` for the trust, and returns the C for its address; or NULL.
 */
const char *keyring_print(struct buffer *out, const struct board *board);

#endif
