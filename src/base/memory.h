/* The little of the C library that device code uses, and the wiping of secrets. */
#ifndef KB_BASE_MEMORY_H
#define KB_BASE_MEMORY_H

#include <stddef.h>

#if __STDC_HOSTED__
#include <string.h>
#else
void *memcpy(void *restrict to, const void *restrict from, size_t size);
void *memset(void *to, int value, size_t size);
int memcmp(const void *left, const void *right, size_t size);
#endif

/* Sets memory to zero in a way that the compiler cannot drop. */
void kb_wipe(void *secret, size_t size);

#endif
