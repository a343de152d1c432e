#include "io/buffer.h"

#include <openssl/crypto.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

struct block {
    struct block *older;
    size_t size;
    max_align_t content[];
};

static struct block *newest;

const void *allocation_mark(void)
{
    return newest;
}

static void release_block(struct block **link)
{
    struct block *block = *link;
    *link = block->older;
    OPENSSL_cleanse(block->content, block->size);
    free(block);
}

static struct block **link_to(const void *memory)
{
    struct block **link = &newest;
    while ((*link)->content != memory)
        link = &(*link)->older;
    return link;
}

void release(const void *memory)
{
    release_block(link_to(memory));
}

void release_since(const void *mark)
{
    while (newest != mark)
        release_block(&newest);
}

static void release_all(void)
{
    release_since(NULL);
}

/* Left alone, glibc stops returning large blocks to the system once it has freed one. */
static void return_large_blocks(void)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 128 << 10);
#endif
}

void *allocate(size_t size)
{
    if (!newest)
        return_large_blocks();
    struct block *block = size < SIZE_MAX / 2 ? calloc(1, sizeof *block + size) : NULL;
    if (!block || (!newest && atexit(release_all)))
        fail("out of memory: %zu more bytes are needed", size);
    block->older = newest;
    block->size = size;
    newest = block;
    return block->content;
}

static bool has_room(const struct buffer *buffer, size_t size)
{
    return buffer->data && size < buffer->capacity - buffer->size;
}

void buffer_reserve(struct buffer *buffer, size_t size)
{
    if (has_room(buffer, size))
        return;
    buffer->capacity = buffer->size + size + 1;
    uint8_t *larger = allocate(buffer->capacity);
    if (buffer->data)
        memcpy(larger, buffer->data, buffer->size);
    buffer->data = larger;
}

/* Makes room for `size` more bytes and a terminator, and returns where they go. */
static uint8_t *reserve(struct buffer *buffer, size_t size)
{
    if (!has_room(buffer, size))
        buffer_reserve(buffer, size + (buffer->size + size) / 2);
    return buffer->data + buffer->size;
}

uint8_t *buffer_fill(struct buffer *buffer, uint8_t value, size_t size)
{
    uint8_t *start = memset(reserve(buffer, size), value, size);
    buffer->size += size;
    return start;
}

void *buffer_extend(struct buffer *buffer, size_t size)
{
    if (buffer->data && !has_room(buffer, size)) {
        struct block **link = link_to(buffer->data);
        size_t capacity = buffer->size + buffer->size / 8 + size + 1;
        struct block *block = realloc(*link, sizeof *block + capacity);
        if (!block)
            fail("out of memory: %zu more bytes are needed", capacity - buffer->capacity);
        *link = block;
        block->size = buffer->capacity = capacity;
        buffer->data = (uint8_t *)block->content;
    }
    return buffer_fill(buffer, 0, size);
}

void buffer_append(struct buffer *buffer, struct bytes bytes)
{
    if (bytes.size)
        memcpy(reserve(buffer, bytes.size), bytes.data, bytes.size);
    buffer->size += bytes.size;
}

void buffer_append_le(struct buffer *buffer, uint32_t value, size_t width)
{
    for (; width; width--, value >>= 8)
        buffer_fill(buffer, (uint8_t)value, 1);
}

__attribute__((format(printf, 2, 0))) static void
append_formatted(struct buffer *buffer, const char *format, va_list values)
{
    va_list copy;
    va_copy(copy, values);
    char nothing;
    int length = vsnprintf(&nothing, 1, format, copy);
    va_end(copy);
    if (length < 0)
        fail("a message is too long to print");
    vsnprintf((char *)reserve(buffer, (size_t)length), (size_t)length + 1, format, values);
    buffer->size += (size_t)length;
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    append_formatted(buffer, format, values);
    va_end(values);
}

struct bytes buffer_bytes(const struct buffer *buffer)
{
    return (struct bytes){buffer->data, buffer->size};
}

const char *buffer_text(struct buffer *buffer)
{
    *reserve(buffer, 0) = 0;
    return (const char *)buffer->data;
}

const char *text_of(const char *format, ...)
{
    struct buffer text = {0};
    va_list values;
    va_start(values, format);
    append_formatted(&text, format, values);
    va_end(values);
    return buffer_text(&text);
}

const char *hex_of(struct bytes bytes)
{
    struct buffer text = {0};
    for (size_t i = 0; i < bytes.size; i++)
        buffer_printf(&text, "%02x", bytes.data[i]);
    return buffer_text(&text);
}

struct bytes bytes_copy(const void *data, size_t size)
{
    uint8_t *copy = allocate(size);
    if (size)
        memcpy(copy, data, size);
    return (struct bytes){copy, size};
}

struct bytes bytes_of_text(const char *text)
{
    return (struct bytes){(const uint8_t *)text, strlen(text)};
}

struct bytes bytes_from(struct bytes bytes, size_t offset)
{
    return offset < bytes.size ? (struct bytes){bytes.data + offset, bytes.size - offset}
                               : (struct bytes){bytes.data, 0};
}

bool bytes_start_with(struct bytes bytes, struct bytes prefix)
{
    return bytes.size >= prefix.size &&
           (prefix.size == 0 || memcmp(bytes.data, prefix.data, prefix.size) == 0);
}

bool bytes_hold(struct bytes bytes, struct bytes part)
{
    for (size_t at = 0; at < bytes.size; at++)
        if (bytes_start_with(bytes_from(bytes, at), part))
            return true;
    return false;
}

bool bytes_equal(struct bytes left, struct bytes right)
{
    return left.size == right.size && bytes_start_with(left, right);
}
