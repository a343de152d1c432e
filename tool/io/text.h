/* Text as editors, shells and web consoles save it. */
#ifndef TOOL_IO_TEXT_H
#define TOOL_IO_TEXT_H

#include "io/buffer.h"

/* As UTF-8 without a byte order mark. Text that has no mark is taken to be UTF-8. */
struct bytes text_plain(struct bytes content);

/* Takes the next line off `text`, with blanks trimmed. Lines end in LF, CR LF or CR. */
bool text_take_line(struct bytes *text, struct bytes *line);

/* Appends the bytes that pairs of digits spell. False on anything else. */
bool hex_decode(struct bytes digits, struct buffer *decoded);

/* Standard or URL-safe, padded or not, with blanks anywhere. False on anything else. */
bool base64_decode(struct bytes text, struct bytes *decoded);
const char *base64_of(struct bytes bytes);

/* The inside of an initialiser in C or Rust, from the line break after its opening bracket to the
 * indent of its closing one. */
const char *byte_lines(struct bytes bytes, size_t per_line, const char *indent);

/* "2030-01-31", from 1971 to 2105, as the seconds from 1970 to that day's start in UTC. */
bool date_decode(const char *text, uint32_t *seconds);
const char *date_of(uint32_t seconds);

#endif
