/* Tab-separated test vectors, from the folder that the variable KEELBOOT_VECTORS names. */
#ifndef TESTS_VECTORS_H
#define TESTS_VECTORS_H

#include <stdio.h>

#include "support/test.h"

enum { VECTOR_COLUMNS_MAX = 12 };

struct vectors {
    FILE *stream;
    char *header, *row;
    size_t row_capacity, row_count;
    const char *names[VECTOR_COLUMNS_MAX], *cells[VECTOR_COLUMNS_MAX];
    uint8_t *decoded[VECTOR_COLUMNS_MAX];
};

struct vector_bytes {
    const uint8_t *bytes;
    size_t size;
};

/* The path of a file below the folder, until the next call. Without the variable, skips the test
 * and says so. */
const char *vectors_path(const char *name);

void vectors_open(struct vectors *vectors, const char *name);

/* Moves to the next row. After the last one it frees everything, and fails if there was none. */
bool vectors_next(struct vectors *vectors);

/* A cell of the current row, as text or decoded from hexadecimal ("-" is empty). */
const char *vectors_text(const struct vectors *vectors, const char *column);
struct vector_bytes vectors_bytes(struct vectors *vectors, const char *column);

#endif
