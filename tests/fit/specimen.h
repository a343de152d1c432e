/* Flattened trees from lines of text, and a FIT that boots, for tests to vary. */
#ifndef TESTS_FIT_SPECIMEN_H
#define TESTS_FIT_SPECIMEN_H

#include <stdlib.h>
#include <string.h>

#include "base/bytes.h"
#include "fit/fdt.h"

enum { BLOB_MAX = 2048, KERNEL_FILE_SIZE = 80, KERNEL_MEMORY_SIZE = 3 << 20 };

struct blob {
    uint8_t data[BLOB_MAX];
    uint32_t size;
};

/* What the words "@kernel" and "@tree" stand for. */
struct inclusions {
    struct blob kernel, tree;
};

static inline void append(struct blob *blob, const void *bytes, size_t size)
{
    if (size > BLOB_MAX - blob->size)
        abort();
    memcpy(blob->data + blob->size, bytes, size);
    blob->size += (uint32_t)size;
}

static inline void append_word(struct blob *blob, uint32_t word)
{
    uint8_t bytes[4];
    kb_store_be32(bytes, word);
    append(blob, bytes, sizeof bytes);
}

/* "#1,0x20" is cells, "@name" an inclusion, and anything else strings, parted by "|". */
static inline struct blob value_of(char *text, const struct inclusions *files)
{
    struct blob value = {0};

    if (*text == '@')
        return strcmp(text, "@kernel") == 0 ? files->kernel : files->tree;
    if (*text == '#') {
        while (*text)
            append_word(&value, (uint32_t)strtoul(text + 1, &text, 0));
        return value;
    }
    for (; *text; text++)
        append(&value, *text == '|' ? "" : text, 1);
    append(&value, "", 1);
    return value;
}

static inline void append_token(struct blob *structure, struct blob *strings, char *word,
                                const struct inclusions *files)
{
    char *equals = strchr(word, '='), *brace = strchr(word, '{');

    if (brace) {
        *brace = '\0';
        append_word(structure, KB_FDT_BEGIN_NODE);
        append(structure, word, strlen(word) + 1);
    } else if (equals) {
        *equals = '\0';
        struct blob value = value_of(equals + 1, files);
        append_word(structure, KB_FDT_PROPERTY);
        append_word(structure, value.size);
        append_word(structure, strings->size);
        append(structure, value.data, value.size);
        append(strings, word, strlen(word) + 1);
    } else {
        append_word(structure, *word == '}' ? KB_FDT_END_NODE : KB_FDT_NOP);
    }
    append(structure, "\0\0", -structure->size % 4);
}

/* Each word of `source` is "name{", "}", "name=value" or "nop". */
static inline struct blob flatten(const char *source, const struct inclusions *files)
{
    enum { STRUCTURE = KB_FDT_HEADER_SIZE + KB_FDT_RESERVATION_SIZE };
    struct blob text = {0}, structure = {0}, strings = {0}, out = {0};

    append(&text, source, strlen(source) + 1);
    for (char *word = strtok((char *)text.data, " "); word; word = strtok(NULL, " "))
        append_token(&structure, &strings, word, files);
    append_word(&structure, KB_FDT_END);

    const uint32_t head[STRUCTURE / 4] = {
        [KB_FDT_MAGIC_FIELD] = KB_FDT_MAGIC,
        [KB_FDT_TOTAL_SIZE] = STRUCTURE + structure.size + strings.size,
        [KB_FDT_STRUCTURE_OFFSET] = STRUCTURE,
        [KB_FDT_STRINGS_OFFSET] = STRUCTURE + structure.size,
        [KB_FDT_RESERVATIONS_OFFSET] = KB_FDT_HEADER_SIZE,
        [KB_FDT_VERSION_FIELD] = 17,
        [KB_FDT_OLDEST_READER] = 16,
        [KB_FDT_STRINGS_SIZE] = strings.size,
        [KB_FDT_STRUCTURE_SIZE] = structure.size,
    };
    for (size_t i = 0; i < KB_COUNT(head); i++)
        append_word(&out, head[i]);
    append(&out, structure.data, structure.size);
    append(&out, strings.data, strings.size);
    return out;
}

static inline struct inclusions usual_inclusions(void)
{
    struct inclusions files = {.kernel.size = KERNEL_FILE_SIZE};

    kb_store_le32(files.kernel.data + 16, KERNEL_MEMORY_SIZE);
    kb_store_le32(files.kernel.data + 56, 0x644d5241);
    files.tree = flatten("{ model=m nop chosen{ bootargs=old linux,initrd-end=#1 nop keep=1 "
                         "inner{ bootargs=inner } } last{ bootargs=last } }",
                         &files);
    return files;
}

static const char usual_fit[] =
    "{ images{ "
    "k{ data=@kernel type=kernel arch=arm64 os=linux compression=none load=#0x40400000 hash{ } } "
    "nop f{ data=@tree type=flat_dt } "
    "r{ data=ramdisk type=ramdisk compression=gzip } } "
    "configurations{ default=c other{ kernel=f } c{ kernel=k fdt=f ramdisk=r cmdline=new } } }";

static const struct kb_linux_memory usual_memory = {
    .room = {0x40011000, 0x0dfef000},
    .reserved = {0x40010000, 0x1000},
    .fit_address = 0x4e001000,
};

#endif
