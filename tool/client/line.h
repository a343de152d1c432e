/* A serial port. Every function here fails with a message if the port is lost. */
#ifndef TOOL_CLIENT_LINE_H
#define TOOL_CLIENT_LINE_H

#include "io/buffer.h"

struct line {
    const char *path;
    int descriptor;
    uint32_t baud;
};

/* Raw, 8N1 and without flow control. What had arrived before is dropped. */
struct line line_open(const char *path, uint32_t baud);

/* Milliseconds, on a clock that only goes forward. Deadlines are on this clock. */
uint64_t line_clock(void);

/* How long these many bytes take on the wire. */
uint64_t line_milliseconds(const struct line *line, size_t size);

/* Stops at the deadline if the other end takes no more. */
void line_write(const struct line *line, struct bytes bytes, uint64_t deadline);

/* False if nothing comes before the deadline. */
bool line_read(const struct line *line, uint8_t *byte, uint64_t deadline);

#endif
