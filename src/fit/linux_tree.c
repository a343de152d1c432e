/* Copies a device tree token by token, and tells the kernel in /chosen what the bootloader did. */
#include "fit/linux_tree.h"

#include "base/bytes.h"
#include "base/memory.h"

/* Appended to the strings block. */
static const struct names {
    char start[sizeof "linux,initrd-start"], end[sizeof "linux,initrd-end"];
    char arguments[sizeof "bootargs"];
} names = {"linux,initrd-start", "linux,initrd-end", "bootargs"};

static const char chosen[8] = "chosen";

enum { PROPERTY_HEAD = 12, EMPTY_CHOSEN = 4 + sizeof chosen + 4 };

struct writer {
    const struct kb_linux *plan;
    struct kb_fdt from;
    uint8_t *out;
    uint32_t size;
};

uint64_t kb_linux_tree_size(const struct kb_fdt *tree, struct kb_bytes command_line)
{
    uint64_t reservations = tree->reservations.size + 2ULL * KB_FDT_RESERVATION_SIZE;
    uint64_t added = EMPTY_CHOSEN + 3 * PROPERTY_HEAD + 2 * 8 + kb_align(command_line.size, 4);

    return KB_FDT_HEADER_SIZE + reservations + tree->structure.size + added + tree->strings.size +
           sizeof names;
}

static void put(struct writer *writer, const void *bytes, uint32_t size)
{
    memcpy(writer->out + writer->size, bytes, size);
    writer->size += size;
}

static void put32(struct writer *writer, uint32_t value)
{
    kb_store_be32(writer->out + writer->size, value);
    writer->size += 4;
}

static void put64(struct writer *writer, uint64_t value)
{
    put32(writer, (uint32_t)(value >> 32));
    put32(writer, (uint32_t)value);
}

static void put_reservations(struct writer *writer)
{
    if (writer->plan->reserved.size) {
        put64(writer, writer->plan->reserved.address);
        put64(writer, writer->plan->reserved.size);
    }
    put(writer, writer->from.reservations.data, writer->from.reservations.size);
    put64(writer, 0);
    put64(writer, 0);
}

static void begin_property(struct writer *writer, uint32_t name, uint32_t size)
{
    put32(writer, KB_FDT_PROPERTY);
    put32(writer, size);
    put32(writer, writer->from.strings.size + name);
}

static void put_choices(struct writer *writer)
{
    struct kb_extent ramdisk = writer->plan->ramdisk;
    struct kb_bytes command_line = writer->plan->fit.command_line;

    if (ramdisk.size) {
        begin_property(writer, offsetof(struct names, start), 8);
        put64(writer, ramdisk.address);
        begin_property(writer, offsetof(struct names, end), 8);
        put64(writer, (uint64_t)ramdisk.address + ramdisk.size);
    }
    if (command_line.size) {
        begin_property(writer, offsetof(struct names, arguments), command_line.size);
        put(writer, command_line.data, command_line.size);
        put(writer, "\0\0", -command_line.size % 4);
    }
}

/* A ramdisk that the tree itself names would be memory that nothing has verified. */
static bool is_replaced(const struct writer *writer, const char *name)
{
    return kb_fdt_same(name, names.start) || kb_fdt_same(name, names.end) ||
           (writer->plan->fit.command_line.size && kb_fdt_same(name, names.arguments));
}

static void put_structure(struct writer *writer)
{
    const struct kb_fdt *from = &writer->from;
    uint32_t node = kb_fdt_child(from, from->root, chosen);
    struct kb_fdt_token token = {0};
    bool in_chosen = false;

    while (token.kind != KB_FDT_END && kb_fdt_next(from, &token)) {
        if (token.kind != KB_FDT_PROPERTY)
            in_chosen = token.end == node;
        else if (in_chosen && is_replaced(writer, token.name))
            continue;

        if (!node && token.kind == KB_FDT_END_NODE && token.depth == 0) {
            put32(writer, KB_FDT_BEGIN_NODE);
            put(writer, chosen, sizeof chosen);
            put_choices(writer);
            put32(writer, KB_FDT_END_NODE);
        }
        put(writer, from->structure.data + token.start, token.end - token.start);
        if (token.end == node)
            put_choices(writer);
    }
}

void kb_linux_write_tree(const struct kb_linux *plan, uint8_t *out)
{
    struct writer writer = {.plan = plan, .out = out, .size = KB_FDT_HEADER_SIZE};

    if (!kb_fdt_open(&writer.from, plan->fit.tree.content))
        return;
    put_reservations(&writer);
    uint32_t structure = writer.size;
    put_structure(&writer);
    uint32_t strings = writer.size;
    put(&writer, writer.from.strings.data, writer.from.strings.size);
    put(&writer, &names, sizeof names);

    const uint32_t header[KB_FDT_FIELDS] = {
        [KB_FDT_MAGIC_FIELD] = KB_FDT_MAGIC,
        [KB_FDT_TOTAL_SIZE] = writer.size,
        [KB_FDT_STRUCTURE_OFFSET] = structure,
        [KB_FDT_STRINGS_OFFSET] = strings,
        [KB_FDT_RESERVATIONS_OFFSET] = KB_FDT_HEADER_SIZE,
        [KB_FDT_VERSION_FIELD] = KB_FDT_VERSION,
        [KB_FDT_OLDEST_READER] = KB_FDT_VERSION - 1,
        [KB_FDT_BOOT_CPU] = writer.from.boot_cpu,
        [KB_FDT_STRINGS_SIZE] = writer.size - strings,
        [KB_FDT_STRUCTURE_SIZE] = strings - structure,
    };
    for (size_t field = 0; field < KB_FDT_FIELDS; field++)
        kb_store_be32(out + 4 * field, header[field]);
}
