/* Keys of which the device holds only a hash, in OTP, and which each image carries. */
#ifndef TOOL_BOARD_OTP_KEYS_H
#define TOOL_BOARD_OTP_KEYS_H

#include "board/trust.h"

/* Checks each key's `otp` line against the rest of the file. Its area has been placed. */
void otp_keys_check(const struct board *board);

bool otp_keys_exist(const struct board *board);

/* Turns the entry of a built-in key into one that takes the key from the image. On the host, its
 * name stays in memory, as if the OTP were programmed. */
void otp_key_convert(struct kb_key *entry, const struct key *key, const struct board_key *use);

/* Prints what such an entry's material is, as `carried_N` for entry N. */
void otp_key_print(struct buffer *out, const struct board_trust *trust, size_t entry);

#endif
