/* A bounded view of a flattened device tree, version 17 (Devicetree Specification, chapter 5). */
#ifndef KB_FIT_FDT_H
#define KB_FIT_FDT_H

#include "keelboot/fit.h"

#define KB_FDT_MAGIC UINT32_C(0xd00dfeed)

/* The header's big-endian words. */
enum kb_fdt_field {
    KB_FDT_MAGIC_FIELD,
    KB_FDT_TOTAL_SIZE,
    KB_FDT_STRUCTURE_OFFSET,
    KB_FDT_STRINGS_OFFSET,
    KB_FDT_RESERVATIONS_OFFSET,
    KB_FDT_VERSION_FIELD,
    KB_FDT_OLDEST_READER,
    KB_FDT_BOOT_CPU,
    KB_FDT_STRINGS_SIZE,
    KB_FDT_STRUCTURE_SIZE,
    KB_FDT_FIELDS,
};

enum { KB_FDT_HEADER_SIZE = 4 * KB_FDT_FIELDS, KB_FDT_RESERVATION_SIZE = 16, KB_FDT_VERSION = 17 };
enum { KB_FDT_BEGIN_NODE = 1, KB_FDT_END_NODE, KB_FDT_PROPERTY, KB_FDT_NOP, KB_FDT_END = 9 };

struct kb_fdt {
    struct kb_bytes structure, strings;
    struct kb_bytes reservations; /* without the entry that ends them */
    uint32_t size, boot_cpu;
    uint32_t root; /* a node is the offset of the first token after its name, and never 0 */
};

struct kb_fdt_token {
    uint32_t kind;
    uint32_t start, end; /* in the structure block */
    uint32_t depth;      /* the nodes begun and not ended, with this token */
    const char *name;    /* of a node or a property; its NUL is in bounds */
    struct kb_bytes value;
};

/* True if the blocks lie inside `bytes`, and the tokens form one tree in which each node's
 * properties come before its children. */
KB_MUST_USE bool kb_fdt_open(struct kb_fdt *fdt, struct kb_bytes bytes);

/* Steps to the token at token->end, past any NOP. False if none is there in full. */
KB_MUST_USE bool kb_fdt_next(const struct kb_fdt *fdt, struct kb_fdt_token *token);

/* The first with exactly this name; 0 or no bytes if there is none, or if `node` is 0. */
uint32_t kb_fdt_child(const struct kb_fdt *fdt, uint32_t node, const char *name);
struct kb_bytes kb_fdt_property(const struct kb_fdt *fdt, uint32_t node, const char *name);

/* The value if it is one string, and NULL if it is a list or anything else. */
const char *kb_fdt_string(struct kb_bytes value);

/* False if `left` is NULL. */
bool kb_fdt_same(const char *left, const char *right);

/* A part of `bytes`, or no bytes if it would reach outside. */
static inline struct kb_bytes kb_slice(struct kb_bytes bytes, uint64_t offset, uint32_t size)
{
    if (offset > bytes.size || size > bytes.size - offset)
        return (struct kb_bytes){0};
    return (struct kb_bytes){bytes.data + offset, size};
}

/* In 64 bits, so that no sum of 32-bit fields wraps. `unit` is a power of two. */
static inline uint64_t kb_align(uint64_t offset, uint64_t unit)
{
    return (offset + unit - 1) & -unit;
}

#endif
