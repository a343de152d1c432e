/* Byte strings and text. A command is short-lived, so its memory need not be freed piecemeal: all
 * of it is wiped and released at exit, on failure too. Not for threads. */
#ifndef TOOL_IO_BUFFER_H
#define TOOL_IO_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "io/report.h"

struct bytes {
    const uint8_t *data;
    size_t size;
};

/* A byte string that grows; {0} is an empty one. Growing may move `data`. */
struct buffer {
    uint8_t *data;
    size_t size, capacity;
};

/* Zeroed memory, aligned for any type, that lasts until exit. */
void *allocate(size_t size) __attribute__((returns_nonnull));

/* For a large block that has served: wipes and releases what one allocate() returned. */
void release(const void *memory);

/* For a loop that runs long: wipes and releases all that was allocated after the mark was taken. */
const void *allocation_mark(void);
void release_since(const void *mark);

const char *text_of(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));
const char *hex_of(struct bytes bytes);

struct bytes bytes_copy(const void *data, size_t size);
struct bytes bytes_of_text(const char *text);
struct bytes bytes_from(struct bytes bytes, size_t offset);
bool bytes_equal(struct bytes left, struct bytes right);
bool bytes_start_with(struct bytes bytes, struct bytes prefix);
bool bytes_hold(struct bytes bytes, struct bytes part);

/* Makes room for `size` more bytes at once. Growing step by step leaves the old copies behind. */
void buffer_reserve(struct buffer *buffer, size_t size);

/* Appends `size` copies of `value`, and returns where they start. */
uint8_t *buffer_fill(struct buffer *buffer, uint8_t value, size_t size);

/* Appends zeros likewise, and leaves no copy in use. The block may move without being wiped, so it
 * must hold no key, and no mark may stand for it. */
void *buffer_extend(struct buffer *buffer, size_t size);

void buffer_append(struct buffer *buffer, struct bytes bytes);
void buffer_append_le(struct buffer *buffer, uint32_t value, size_t width);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
struct bytes buffer_bytes(const struct buffer *buffer);
const char *buffer_text(struct buffer *buffer);

#endif
