/* What the readers of each format share: they list pieces, which are then joined into one. */
#ifndef TOOL_FIRMWARE_PIECES_H
#define TOOL_FIRMWARE_PIECES_H

#include "firmware/firmware.h"

struct pieces {
    const char *path;
    struct buffer list; /* of struct piece */
    struct buffer data;
};

void pieces_add(struct pieces *pieces, uint64_t address, struct bytes content);
struct firmware pieces_join(struct pieces *pieces, const char *format);

void elf_read(struct pieces *pieces, struct bytes file);
void intel_hex_read(struct pieces *pieces, struct bytes text);
void srecord_read(struct pieces *pieces, struct bytes text);

#endif
