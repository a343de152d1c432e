#include "fit/fdt.h"

#include "base/bytes.h"
#include "base/memory.h"

bool kb_fdt_same(const char *left, const char *right)
{
    for (; left && *left == *right; left++, right++)
        if (!*left)
            return true;
    return false;
}

/* The length of the string at `offset`; without a NUL, of all that is left. */
static uint32_t length_at(struct kb_bytes bytes, uint32_t offset)
{
    uint32_t end = offset;
    while (end < bytes.size && bytes.data[end])
        end++;
    return end - offset;
}

const char *kb_fdt_string(struct kb_bytes value)
{
    return value.size && length_at(value, 0) == value.size - 1 ? (const char *)value.data : NULL;
}

/* Moves the token's end over `size` bytes and their padding, and returns them if they are there. */
static const uint8_t *take(const struct kb_fdt *fdt, struct kb_fdt_token *token, uint64_t size)
{
    uint32_t start = token->end;
    uint64_t end = kb_align(start + size, 4);

    if (end > fdt->structure.size)
        return NULL;
    token->end = (uint32_t)end;
    return fdt->structure.data + start;
}

static bool take_property(const struct kb_fdt *fdt, struct kb_fdt_token *token)
{
    const uint8_t *head = take(fdt, token, 8);

    if (!head || kb_load_be32(head + 4) >= fdt->strings.size)
        return false;
    token->name = (const char *)fdt->strings.data + kb_load_be32(head + 4);
    token->value.size = kb_load_be32(head);
    token->value.data = take(fdt, token, token->value.size);
    return token->value.data;
}

bool kb_fdt_next(const struct kb_fdt *fdt, struct kb_fdt_token *token)
{
    do {
        token->start = token->end;
        const uint8_t *kind = take(fdt, token, 4);
        if (!kind)
            return false;
        token->kind = kb_load_be32(kind);
    } while (token->kind == KB_FDT_NOP);

    switch (token->kind) {
    case KB_FDT_BEGIN_NODE:
        token->depth++;
        token->name = (const char *)take(fdt, token, length_at(fdt->structure, token->end) + 1ULL);
        return token->name;
    case KB_FDT_END_NODE:
        token->depth--;
        return true;
    case KB_FDT_PROPERTY:
        return take_property(fdt, token);
    default:
        return token->kind == KB_FDT_END;
    }
}

static bool find_reservations(struct kb_fdt *fdt, struct kb_bytes bytes, uint32_t offset)
{
    static const uint8_t last[KB_FDT_RESERVATION_SIZE];

    for (uint32_t size = 0;; size += sizeof last) {
        const uint8_t *entry = kb_slice(bytes, (uint64_t)offset + size, sizeof last).data;
        if (!entry)
            return false;
        if (memcmp(entry, last, sizeof last) == 0) {
            fdt->reservations = kb_slice(bytes, offset, size);
            return true;
        }
    }
}

static bool find_root(struct kb_fdt *fdt)
{
    struct kb_fdt_token token = {0};

    if (!kb_fdt_next(fdt, &token) || token.kind != KB_FDT_BEGIN_NODE)
        return false;
    fdt->root = token.end;
    while (token.depth) {
        bool after_child = token.kind == KB_FDT_END_NODE;
        if (!kb_fdt_next(fdt, &token) || token.kind == KB_FDT_END ||
            (after_child && token.kind == KB_FDT_PROPERTY))
            return false;
    }
    return kb_fdt_next(fdt, &token) && token.kind == KB_FDT_END;
}

bool kb_fdt_open(struct kb_fdt *fdt, struct kb_bytes bytes)
{
    uint32_t header[KB_FDT_FIELDS];

    *fdt = (struct kb_fdt){0};
    if (bytes.size < KB_FDT_HEADER_SIZE)
        return false;
    for (size_t field = 0; field < KB_FDT_FIELDS; field++)
        header[field] = kb_load_be32(bytes.data + 4 * field);
    if (header[KB_FDT_MAGIC_FIELD] != KB_FDT_MAGIC || header[KB_FDT_TOTAL_SIZE] > bytes.size ||
        header[KB_FDT_VERSION_FIELD] < KB_FDT_VERSION ||
        header[KB_FDT_OLDEST_READER] > KB_FDT_VERSION)
        return false;

    fdt->size = bytes.size = header[KB_FDT_TOTAL_SIZE];
    fdt->boot_cpu = header[KB_FDT_BOOT_CPU];
    fdt->structure =
        kb_slice(bytes, header[KB_FDT_STRUCTURE_OFFSET], header[KB_FDT_STRUCTURE_SIZE]);
    fdt->strings = kb_slice(bytes, header[KB_FDT_STRINGS_OFFSET], header[KB_FDT_STRINGS_SIZE]);

    /* A NUL at the block's end bounds every name that starts inside it. */
    if (!fdt->strings.data || (fdt->strings.size && fdt->strings.data[fdt->strings.size - 1]))
        return false;
    return find_reservations(fdt, bytes, header[KB_FDT_RESERVATIONS_OFFSET]) && find_root(fdt);
}

uint32_t kb_fdt_child(const struct kb_fdt *fdt, uint32_t node, const char *name)
{
    struct kb_fdt_token token = {.end = node, .depth = 1};

    while (node && token.depth && kb_fdt_next(fdt, &token))
        if (token.kind == KB_FDT_BEGIN_NODE && token.depth == 2 && kb_fdt_same(name, token.name))
            return token.end;
    return 0;
}

struct kb_bytes kb_fdt_property(const struct kb_fdt *fdt, uint32_t node, const char *name)
{
    struct kb_fdt_token token = {.end = node};

    while (node && kb_fdt_next(fdt, &token) && token.kind == KB_FDT_PROPERTY)
        if (kb_fdt_same(name, token.name))
            return token.value;
    return (struct kb_bytes){0};
}
